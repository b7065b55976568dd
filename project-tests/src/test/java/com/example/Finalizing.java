package com.example;

import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;

class Finalizing {
  static void reconcile(Hygiene hygiene, Wiki cached) {
    Wiki wiki = hygiene.addFinalizer(cached, "example.com/cleanup").orElse(null);
    if (wiki == null) {
      return; // It is being deleted, so create nothing for it.
    }
    hygiene.applyStatus(wiki, Conditions.of(wiki, "Ready", true, "Reconciled", ""));
  }
}
