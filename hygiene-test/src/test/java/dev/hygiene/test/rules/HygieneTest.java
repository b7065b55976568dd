package dev.hygiene.test.rules;

import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.hygiene.test.HygieneRules;

@AnalyzeClasses(packages = "dev.hygiene.test.internal")
class HygieneTest {
  @ArchTest static final ArchRule RULES = HygieneRules.all();
}
