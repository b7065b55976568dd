package com.example;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.Map;
import java.util.UUID;

final class Parts {
  static Secret password(Wiki wiki) {
    return new SecretBuilder()
        .withMetadata(named(wiki, "-password"))
        .addToStringData("PASSWORD", UUID.randomUUID().toString())
        .build();
  }

  static Job migration(Wiki wiki) {
    PodSpec pod = pod(wiki, "migrate").withRestartPolicy("Never").build();
    return new JobBuilder()
        .withMetadata(named(wiki, "-migration"))
        .withNewSpec()
        .withTemplate(new PodTemplateSpec(null, pod))
        .endSpec()
        .build();
  }

  static StatefulSet servers(Wiki wiki) {
    Map<String, String> labels = Map.of("example.com/wiki", wiki.getMetadata().getName());
    PodSpec pod =
        pod(wiki, "serve")
            .addNewVolume()
            .withName("tls")
            .withNewSecret()
            .withSecretName(wiki.getSpec().tlsSecret())
            .endSecret()
            .endVolume()
            .editFirstContainer()
            .addNewVolumeMount()
            .withName("tls")
            .withMountPath("/tls")
            .endVolumeMount()
            .endContainer()
            .build();
    return new StatefulSetBuilder()
        .withMetadata(named(wiki, ""))
        .withNewSpec()
        .withSelector(new LabelSelector(null, labels))
        .withTemplate(new PodTemplateSpec(new ObjectMetaBuilder().withLabels(labels).build(), pod))
        .endSpec()
        .build();
  }

  private static PodSpecBuilder pod(Wiki wiki, String command) {
    return new PodSpecBuilder()
        .addNewContainer()
        .withName("wiki")
        .withImage(wiki.getSpec().image())
        .withArgs(command)
        .addNewEnvFrom()
        .withNewSecretRef(named(wiki, "-password").getName(), false)
        .endEnvFrom()
        .endContainer();
  }

  private static ObjectMeta named(Wiki wiki, String suffix) {
    return new ObjectMetaBuilder()
        .withNamespace(wiki.getMetadata().getNamespace())
        .withName(wiki.getMetadata().getName() + suffix)
        .build();
  }
}
