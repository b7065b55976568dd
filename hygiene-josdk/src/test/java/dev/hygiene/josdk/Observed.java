package dev.hygiene.josdk;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.HygieneBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A {@link SiteReconciler} that takes options, and records its reconciles, results and errors. */
class Observed extends SiteReconciler {
  final AtomicInteger reconciles = new AtomicInteger();
  final List<ApplyResult<?>> results = new CopyOnWriteArrayList<>();
  final List<String> errors = new CopyOnWriteArrayList<>();
  private final Consumer<HygieneBuilder> options;

  Observed() {
    this(options -> {});
  }

  Observed(Consumer<HygieneBuilder> options) {
    this.options = options;
  }

  @Override
  public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
    MetadataFilter filter = MetadataFilter.gitOps().ignoreAnnotations("acme.io/*");
    return List.of(
        JosdkHygiene.eventSource(context, builder -> options.accept(builder.filter(filter))));
  }

  @Override
  public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
    results.addAll(JosdkHygiene.results(context));
    var control = super.reconcile(site, context);
    reconciles.incrementAndGet();
    return control;
  }

  @Override
  public ErrorStatusUpdateControl<Site> updateErrorStatus(
      Site site, Context<Site> context, Exception error) {
    errors.add(error.getMessage());
    return ErrorStatusUpdateControl.<Site>noStatusUpdate().withNoRetry();
  }
}
