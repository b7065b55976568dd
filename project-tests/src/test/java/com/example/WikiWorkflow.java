package com.example;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.josdk.HygienicCrudDependentResource;
import dev.hygiene.josdk.JosdkHygiene;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;

@ControllerConfiguration(name = "wiki-operator")
@Workflow(dependents = @Dependent(type = WikiWorkflow.Servers.class))
public class WikiWorkflow implements Reconciler<Wiki> {
  // 1. Add the event source. Its options take over from the operator's earlier version.
  @Override
  public List<EventSource<?, Wiki>> prepareEventSources(EventSourceContext<Wiki> context) {
    var filter = MetadataFilter.gitOps().ignoreAnnotations("example.com/config-hash");
    return List.of(
        JosdkHygiene.eventSource(
            context,
            options -> options.filter(filter).adoptDesiredFrom("fabric8-kubernetes-client")));
  }

  // 2. Change each dependent's base class, and delete the code that puts a checksum on its pods.
  public static class Servers extends HygienicCrudDependentResource<StatefulSet, Wiki> {
    @Override
    protected StatefulSet desired(Wiki wiki, Context<Wiki> context) {
      return Parts.servers(wiki);
    }
  }

  // 3. Pass each UpdateControl and ErrorStatusUpdateControl through JosdkHygiene.apply.
  @Override
  public UpdateControl<Wiki> reconcile(Wiki wiki, Context<Wiki> context) {
    wiki.setStatus(new Wiki.Status(wiki.getMetadata().getGeneration(), null));
    return JosdkHygiene.apply(context, UpdateControl.patchStatus(wiki));
  }
}
