package dev.hygiene.test.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The options of an {@link OperatorCheck}, whose methods document each field. */
final class Settings {
  final List<String> command;
  final List<Path> crds = new ArrayList<>();
  final List<Path> manifests = new ArrayList<>();
  final List<Path> edit = new ArrayList<>();
  final List<Path> roles = new ArrayList<>();
  final List<String> exploredScopes = new ArrayList<>();
  final Set<String> reloaded = new HashSet<>();
  List<String> oldCommand = List.of();
  boolean crash;
  boolean expectsChildren = true;
  String only = "";
  Predicate<String> ignoredErrors = line -> false;
  Predicate<String> expectedDeletions = object -> false;
  Predicate<String> retained = object -> false;
  Duration quietTime = Duration.ofSeconds(1);
  Duration timeLimit = Duration.ofSeconds(30);
  Consumer<String> progress = line -> {};

  Settings(List<String> command) {
    this.command = List.copyOf(command);
  }
}
