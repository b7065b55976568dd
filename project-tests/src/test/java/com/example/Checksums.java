package com.example;

import static dev.hygiene.core.HygieneExempt.Rule.WHOLE_OBJECT_WRITES;

import dev.hygiene.core.HygieneExempt;
import dev.hygiene.josdk.JosdkHygiene;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

class Checksums {
  @HygieneExempt(from = WHOLE_OBJECT_WRITES, reason = "The patch holds only our annotation")
  static UpdateControl<Wiki> publish(Wiki wiki, String checksum, Context<Wiki> context) {
    Wiki patch = new Wiki();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(wiki.getMetadata().getNamespace())
            .withName(wiki.getMetadata().getName())
            .addToAnnotations("example.com/checksum", checksum)
            .build());
    patch.setStatus(new Wiki.Status(wiki.getMetadata().getGeneration(), null));
    return JosdkHygiene.apply(context, UpdateControl.patchResourceAndStatus(patch));
  }
}
