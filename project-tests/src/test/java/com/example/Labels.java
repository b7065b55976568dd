package com.example;

import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Map;

class Labels {
  static final MetadataFilter FILTER = MetadataFilter.gitOps().ignoreLabels("acme.io/build-*");

  static Map<String, String> forPods(Wiki wiki) {
    return FILTER.inheritLabels(wiki.getMetadata().getLabels(), Map.of("app", "wiki"));
  }
}
