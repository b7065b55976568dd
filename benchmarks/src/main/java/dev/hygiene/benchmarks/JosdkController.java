package dev.hygiene.benchmarks;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DefaultContext;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.function.Function;

/**
 * A running JOSDK controller of {@link Route}s whose reconciler does nothing. A benchmark takes
 * real contexts from it and does the reconciler's work on its own thread, so no queue is timed.
 */
final class JosdkController implements AutoCloseable {
  @ControllerConfiguration(name = Manifests.MANAGER)
  record IdleReconciler(Function<EventSourceContext<Route>, List<EventSource<?, Route>>> sources)
      implements Reconciler<Route> {
    @Override
    public List<EventSource<?, Route>> prepareEventSources(EventSourceContext<Route> context) {
      return sources.apply(context);
    }

    @Override
    public UpdateControl<Route> reconcile(Route primary, Context<Route> context) {
      return UpdateControl.noUpdate();
    }
  }

  private final Operator operator;
  private final Controller<Route> controller;

  JosdkController(
      KubernetesClient client,
      String namespace,
      Function<EventSourceContext<Route>, List<EventSource<?, Route>>> sources) {
    operator =
        new Operator(options -> options.withKubernetesClient(client).withCloseClientOnStop(false));
    controller =
        (Controller<Route>)
            operator.register(
                new IdleReconciler(sources), options -> options.settingNamespace(namespace));
    operator.start();
  }

  /** JOSDK makes a new context for each reconcile. */
  Context<Route> newContext(Route primary) {
    return new DefaultContext<>(null, controller, primary, false, false);
  }

  @Override
  public void close() {
    operator.stop();
  }
}
