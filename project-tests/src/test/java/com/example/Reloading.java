package com.example;

import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Hygiene;
import java.util.List;

class Reloading {
  static ChildrenResult apply(Hygiene hygiene, Wiki wiki, String licence) {
    String certificate = "Secret/" + wiki.getSpec().tlsSecret();
    return hygiene.applyChildren(
        wiki,
        List.of(Parts.servers(wiki)),
        (workload, hash) -> hash.leaveOut(certificate).add("licence", licence));
  }
}
