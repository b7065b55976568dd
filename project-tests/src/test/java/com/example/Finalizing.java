package com.example;

import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;

class Finalizing {
  static void reconcile(Hygiene hygiene, Wiki cached) {
    Wiki wiki = hygiene.addFinalizer(cached, "example.com/cleanup").orElse(null);
    if (wiki == null) {
      // It is being deleted. Do your cleanup here, and then let it go.
      hygiene.removeFinalizer(cached, "example.com/cleanup");
      return;
    }
    hygiene.applyStatus(wiki, Conditions.of(wiki, "Ready", true, "Reconciled", ""));
  }
}
