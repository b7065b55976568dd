package com.example;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.hygiene.test.HygieneRules;
import org.junit.jupiter.api.Test;

class RulesTest {
  @Test
  void theOperatorFollowsTheRules() {
    HygieneRules.all().check(new ClassFileImporter().importPackages("com.example"));
  }
}
