package com.example;

import dev.hygiene.fabric8.ChildOption;
import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;

class Storage {
  static ChildrenResult apply(Hygiene hygiene, Wiki wiki, PersistentVolumeClaim pages) {
    Children children = Children.of(Parts.servers(wiki)).add(pages, ChildOption.retained());
    return hygiene.applyChildren(wiki, children);
  }
}
