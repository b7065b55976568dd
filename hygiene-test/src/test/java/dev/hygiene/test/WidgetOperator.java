package dev.hygiene.test;

import dev.hygiene.core.metadata.MetadataFilter;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/**
 * A tiny operator that keeps a Deployment for each Widget. It makes no needless write unless a test
 * adds a fault through one of its methods.
 */
final class WidgetOperator implements Scenario.Operator {
  static final Path FOLDER = Path.of("src/test/resources/widgets");
  static final ResourceDefinitionContext WIDGETS =
      new ResourceDefinitionContext.Builder()
          .withGroup("kit.hygiene.dev")
          .withVersion("v1")
          .withKind("Widget")
          .withPlural("widgets")
          .withNamespaced(true)
          .build();

  private UnaryOperator<Map<String, String>> inherit = MetadataFilter.gitOps()::inheritLabels;
  private BiConsumer<KubernetesClient, GenericKubernetesResource> extra = (client, widget) -> {};
  private boolean generationAware;
  private boolean migrates;

  WidgetOperator copyingEveryLabel() {
    inherit = labels -> labels;
    return this;
  }

  /** Reconciles only a new generation, as JOSDK does by default. */
  WidgetOperator generationAware() {
    generationAware = true;
    return this;
  }

  /** Changes the Deployment only when a Job for the new image has finished. */
  WidgetOperator afterAMigration() {
    migrates = true;
    return this;
  }

  /** Runs this extra step at the end of each reconcile. */
  WidgetOperator also(BiConsumer<KubernetesClient, GenericKubernetesResource> step) {
    extra = step;
    return this;
  }

  @Override
  public AutoCloseable start(KubernetesClient client, String namespace) {
    var handler =
        new ResourceEventHandler<GenericKubernetesResource>() {
          @Override
          public void onAdd(GenericKubernetesResource widget) {
            reconcile(client, widget);
          }

          @Override
          public void onUpdate(GenericKubernetesResource old, GenericKubernetesResource widget) {
            if (!generationAware
                || !old.getMetadata()
                    .getGeneration()
                    .equals(widget.getMetadata().getGeneration())) {
              reconcile(client, widget);
            }
          }

          @Override
          public void onDelete(GenericKubernetesResource widget, boolean stateUnknown) {}
        };
    var widgets = client.genericKubernetesResources(WIDGETS).inNamespace(namespace).inform(handler);
    if (!migrates) {
      return widgets;
    }
    var jobs =
        client
            .batch()
            .v1()
            .jobs()
            .inform(onUpdate(() -> widgets.getStore().list().forEach(handler::onAdd)));
    return () -> List.of(jobs, widgets).forEach(SharedIndexInformer::close);
  }

  private static <T> ResourceEventHandler<T> onUpdate(Runnable action) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T object) {}

      @Override
      public void onUpdate(T before, T after) {
        action.run();
      }

      @Override
      public void onDelete(T object, boolean stateUnknown) {}
    };
  }

  static void patch(KubernetesClient client, String subresource, String json) {
    var widget = client.genericKubernetesResources(WIDGETS).withName("web");
    var merge = PatchContext.of(PatchType.JSON_MERGE);
    if (subresource.isEmpty()) {
      widget.patch(merge, json);
    } else {
      widget.subresource(subresource).patch(merge, json);
    }
  }

  private void reconcile(KubernetesClient client, GenericKubernetesResource widget) {
    String name = widget.getMetadata().getName();
    String image = widget.get("spec", "image");
    if (migrates && !hasMigrated(client, image)) {
      return;
    }
    Map<String, String> labels = new HashMap<>(inherit.apply(widget.getMetadata().getLabels()));
    labels.put("app", name);
    Deployment live = client.apps().deployments().withName(name).get();
    PodTemplateSpec template = live == null ? null : live.getSpec().getTemplate();
    if (template == null
        || !template.getMetadata().getLabels().equals(labels)
        || !template.getSpec().getContainers().get(0).getImage().equals(image)) {
      client
          .resource(deployment(name, labels, image))
          .fieldManager("widgets")
          .forceConflicts()
          .serverSideApply();
    }
    extra.accept(client, widget);
  }

  private static boolean hasMigrated(KubernetesClient client, String image) {
    String name = "migrate-" + Integer.toHexString(image.hashCode());
    Job job = client.batch().v1().jobs().withName(name).get();
    if (job == null) {
      Specimens.apply(client, Specimens.job(name));
    }
    return job != null && job.getStatus().getSucceeded() != null;
  }

  private static Deployment deployment(String name, Map<String, String> labels, String image) {
    return new DeploymentBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .withNewSpec()
        .withReplicas(0)
        .withNewSelector()
        .addToMatchLabels("app", name)
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(labels)
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("main")
        .withImage(image)
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }
}
