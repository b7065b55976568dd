package com.example;

import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.generated;

import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.ExternalSystem;
import dev.hygiene.josdk.JosdkHygiene;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.Map;

@ControllerConfiguration(name = "wiki-operator")
final class WikiReconciler implements Reconciler<Wiki> {
  /** The client of your DNS provider. */
  interface Dns {
    void upsert(String hostname, String address);

    void delete(String hostname);
  }

  private final ExternalSystem<String> dns;

  WikiReconciler(Dns provider) {
    dns = ExternalSystem.of("dns", provider::upsert, provider::delete);
  }

  @Override
  public List<EventSource<?, Wiki>> prepareEventSources(EventSourceContext<Wiki> context) {
    return JosdkHygiene.eventSources(
        context,
        List.of(Secret.class, Job.class, StatefulSet.class),
        options -> options.recreateIfImmutable(Job.class::isInstance).externalSystem(dns));
  }

  @Override
  public UpdateControl<Wiki> reconcile(Wiki wiki, Context<Wiki> context) {
    Job migration = Parts.migration(wiki);
    StatefulSet servers = Parts.servers(wiki);
    Map<String, String> hostnames = Map.of(wiki.getSpec().hostname(), "ingress.example.com");
    Children children =
        Children.of(migration)
            .add(Parts.password(wiki), generated())
            .add(servers, after(migration))
            .add(dns.records(hostnames), after(servers));
    ChildrenResult result = JosdkHygiene.of(context).applyChildren(wiki, children);
    return JosdkHygiene.applyStatus(context, result.ready());
  }

  @Override
  public ErrorStatusUpdateControl<Wiki> updateErrorStatus(
      Wiki wiki, Context<Wiki> context, Exception error) {
    return JosdkHygiene.applyErrorStatus(context, Conditions.failed(wiki, error));
  }
}
