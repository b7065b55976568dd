package dev.hygiene.fabric8.internal.hash;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.Mapper;
import dev.hygiene.fabric8.internal.beans.Memoized;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.Reflection;
import dev.hygiene.fabric8.internal.beans.TypeCache;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import org.junit.jupiter.api.Test;

/** A fix to the serializer must not be able to restart pods. */
class FrozenDependenciesTest {
  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.hygiene.fabric8");

  private static final DescribedPredicate<JavaClass> HASH = resideInAPackage("..internal.hash");

  /**
   * These report what Java, Jackson or the frozen table says, cache it, or refuse. None decides a
   * value.
   */
  private static final DescribedPredicate<JavaClass> PLUMBING =
      belongToAnyOf(
              Accessor.class,
              JacksonFailure.class,
              JsonType.class,
              Mapper.class,
              Memoized.class,
              ModelShapes.class,
              ObjectGraph.class,
              Reflection.class,
              TypeCache.class)
          .or(name("dev.hygiene.fabric8.internal.beans.Jackson"));

  @Test
  void theHashReachesNothingInThisModuleButPlumbing() {
    noClasses()
        .that(HASH.or(PLUMBING))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.hygiene.fabric8..").and(not(HASH)).and(not(PLUMBING)))
        .check(MODULE);
  }

  @Test
  void theSerializerDoesNotUseTheHash() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.beans", "..internal.document", "..fabric8.dto")
        .should()
        .dependOnClassesThat(HASH)
        .check(MODULE);
  }
}
