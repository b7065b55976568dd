package dev.hygiene.test;

import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import io.fabric8.kubernetes.client.Client;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** The JUnit extension behind {@link EnableControlPlane}. */
final class ClientInjector
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  private static final String GENERATED_CRDS = "META-INF/fabric8";

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    Class<?> test = context.getRequiredTestClass();
    // A nested class has no annotation, and its outer class has installed the CRDs.
    var options = AnnotationSupport.findAnnotation(test, EnableControlPlane.class).orElse(null);
    if (options != null && options.crds().length == 0) {
      installGeneratedCrds(test.getClassLoader());
    } else if (options != null) {
      List.of(options.crds()).forEach(crds -> ControlPlane.shared().installCrds(Path.of(crds)));
    }
    inject(context, test, null);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IllegalAccessException {
    for (Object test : context.getRequiredTestInstances().getAllInstances()) {
      inject(context, test.getClass(), test);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    close(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    close(context);
  }

  private static void installGeneratedCrds(ClassLoader loader)
      throws IOException, URISyntaxException {
    for (URL folder : Collections.list(loader.getResources(GENERATED_CRDS))) {
      if (folder.getProtocol().equals("jar")) {
        try (FileSystem jar = FileSystems.newFileSystem(folder.toURI(), Map.of())) {
          ControlPlane.shared().installCrds(jar.getPath(GENERATED_CRDS));
        }
      } else {
        ControlPlane.shared().installCrds(Path.of(folder.toURI()));
      }
    }
  }

  /**
   * Sets the client fields of a test.
   *
   * @param test null for the static fields
   */
  private static void inject(ExtensionContext context, Class<?> type, @Nullable Object test)
      throws IllegalAccessException {
    for (Field field : ReflectionSupport.findFields(type, ClientInjector::isClient, TOP_DOWN)) {
      if (Modifier.isStatic(field.getModifiers()) == (test == null)) {
        KubernetesClient client =
            store(context)
                .getOrComputeIfAbsent(
                    context.getUniqueId(),
                    unused -> new TidyClient(ControlPlane.shared()),
                    TidyClient.class)
                .client();
        field.setAccessible(true);
        field.set(test, client.adapt(field.getType().asSubclass(Client.class)));
      }
    }
  }

  private static boolean isClient(Field field) {
    return KubernetesClient.class.isAssignableFrom(field.getType())
        && !Modifier.isFinal(field.getModifiers());
  }

  private static void close(ExtensionContext context) {
    TidyClient client = store(context).remove(context.getUniqueId(), TidyClient.class);
    if (client != null) {
      client.deleteWhatWasCreated();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(ClientInjector.class));
  }
}
