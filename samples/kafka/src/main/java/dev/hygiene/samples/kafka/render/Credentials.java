package dev.hygiene.samples.kafka.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** The generated password. */
public final class Credentials {
  private static final String KEY = "password";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Component component;

  Credentials(Cluster cluster) {
    component = new Component(cluster, "credentials");
  }

  /** The Secret's name. */
  public String name() {
    return component.name();
  }

  /** The Secret, with a new password. */
  public Secret secret() {
    return new SecretBuilder()
        .withMetadata(component.metadata())
        .addToData(KEY, generate())
        .build();
  }

  EnvVar env() {
    return new EnvVarBuilder()
        .withName("PASSWORD")
        .withNewValueFrom()
        .withNewSecretKeyRef()
        .withName(name())
        .withKey(KEY)
        .endSecretKeyRef()
        .endValueFrom()
        .build();
  }

  private static String generate() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(HexFormat.of().formatHex(bytes).getBytes(UTF_8));
  }
}
