package com.example;

import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Hygiene;
import java.util.List;

class WholeStatus {
  static void store(Hygiene hygiene, Wiki wiki, ChildrenResult result) {
    String url = "https://" + wiki.getSpec().hostname();
    Long generation = wiki.getMetadata().getGeneration();
    hygiene.applyStatus(wiki, new Wiki.Status(generation, url, List.of(result.ready())));
  }
}
