package com.example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.hygiene.fabric8.Recording;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import org.junit.jupiter.api.Test;

class WikiUnitTest {
  @Test
  void theServersWaitForABackup() {
    Wiki wiki = new Wiki();
    wiki.setMetadata(new ObjectMetaBuilder().withNamespace("shop").withName("docs").build());
    wiki.setSpec(new Wiki.Spec("wiki:1", "docs.example.com", "tls"));
    Recording recording = new Recording();

    recording.hygiene().applyChildren(wiki, Backups.children(wiki, true));

    assertTrue(recording.waiting().contains(recording.child(StatefulSet.class, "docs")));
  }
}
