package com.example;

import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.held;

import dev.hygiene.fabric8.Children;
import io.fabric8.kubernetes.api.model.batch.v1.Job;

class Backups {
  static Children children(Wiki wiki, boolean backupRuns) {
    Job migration = Parts.migration(wiki);
    Children children = Children.of().add(Parts.servers(wiki), after(migration));
    return backupRuns ? children.add(migration, held("taking a backup")) : children.add(migration);
  }
}
