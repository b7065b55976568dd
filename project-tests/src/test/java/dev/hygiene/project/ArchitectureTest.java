package dev.hygiene.project;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Roll;
import dev.hygiene.fabric8.RollPolicy;
import dev.hygiene.fabric8.dto.CrdCheck;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.josdk.HygienicDependentResource;
import io.fabric8.kubernetes.client.Client;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importPackages(
              "dev.hygiene.core", "dev.hygiene.fabric8", "dev.hygiene.josdk", "dev.hygiene.test");

  private static boolean isPublic(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static boolean isApi(JavaClass type) {
    return isPublic(type)
        && !type.getPackageName().contains(".internal")
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  @Test
  void arrowsBetweenModulesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("dev.hygiene.core..")
        .layer("fabric8")
        .definedBy("dev.hygiene.fabric8..")
        .layer("josdk")
        .definedBy("dev.hygiene.josdk..")
        .layer("test")
        .definedBy("dev.hygiene.test..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("fabric8")
        .mayOnlyAccessLayers("core")
        .whereLayer("josdk")
        .mayOnlyAccessLayers("core", "fabric8")
        .whereLayer("test")
        .mayOnlyAccessLayers("core")
        .check(LIBRARY);
  }

  @Test
  void theManualNamesEachInternalPackageOfTheLibrary() throws IOException {
    Stream<String> named =
        Pattern.compile("(?m)^\\| `(\\w+\\.internal\\.\\w+)`")
            .matcher(Files.readString(Repository.ROOT.resolve("docs/internals/architecture.md")))
            .results()
            .map(row -> "dev.hygiene." + row.group(1));

    assertThat(named)
        .hasSameElementsAs(
            LIBRARY.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.matches("dev\\.hygiene\\.(core|fabric8)\\.internal\\..*"))
                .toList());
  }

  /**
   * Internal packages may use the API's value types, such as ApplyResult, so that those need no
   * twins.
   */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.hygiene.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAPackage("dev.hygiene.fabric8.internal.."),
            belongToAnyOf(
                ApplyResult.class, ChildrenResult.Unlisted.class, Roll.class, RollPolicy.class))
        .check(LIBRARY);
  }

  /**
   * A preview changes nothing only because all its writes go through the dry-run twin of ApiServer.
   */
  @Test
  void onlyTheServerPackageCallsTheClient() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.hygiene.fabric8..", "dev.hygiene.josdk..")
        .and()
        .resideOutsideOfPackage("..internal.server")
        .and()
        .doNotBelongToAnyOf(KubernetesEvents.class, CrdCheck.class, HygienicDependentResource.class)
        .and()
        .haveNameNotMatching(".*\\.(FinalizerGuard|Informers|MockedContext)")
        .should()
        .accessTargetWhere(
            targetOwner(assignableTo(Client.class))
                .and(not(target(name("getKubernetesSerialization")))))
        .check(LIBRARY);
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.server")
        .and()
        .haveNameNotMatching(".*\\.(Sender|Recreation|SavedCopies|ClaimGrowth|StuckRolls)")
        .should()
        .accessTargetWhere(
            targetOwner(assignableTo(ApiServer.class))
                .and(target(nameMatching("write|patch|create|delete.*"))))
        .check(LIBRARY);
  }

  @Test
  void eachDependencyStaysWhereItBelongs() {
    noClasses()
        .that()
        .resideInAPackage("dev.hygiene.core..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.fabric8..", "com.fasterxml..", "java.net..")
                .and(not(belongToAnyOf(URLEncoder.class, URLDecoder.class))))
        .check(LIBRARY);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.hygiene.josdk..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.javaoperatorsdk..")
        .check(LIBRARY);
    noClasses()
        .that()
        .doNotHaveSimpleName("MicrometerListener")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(LIBRARY);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "com.fasterxml.jackson.databind..", "com.fasterxml.jackson.core..", "tools.jackson..")
        .because("one jar serves Jackson 2 and 3")
        .check(LIBRARY);
    noClasses()
        .that()
        .resideInAPackage("dev.hygiene.josdk..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.hygiene.core.internal..", "dev.hygiene.fabric8.internal..")
        .check(LIBRARY);
  }

  @Test
  void noPublicSignatureMentionsJacksonOrAnInternalType() {
    assertThat(
            LIBRARY.stream()
                .filter(ArchitectureTest::isApi)
                .flatMap(type -> type.getMembers().stream())
                .filter(ArchitectureTest::isPublic))
        .isNotEmpty()
        .filteredOn(
            member ->
                member.getAllInvolvedRawTypes().stream()
                    .anyMatch(type -> type.getName().matches(".*\\.(jackson|internal)\\..*")))
        .map(JavaMember::getFullName)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"core", "fabric8", "josdk", "test"})
  void thePublicTypesAreTheListedOnes(String module) throws IOException {
    Stream<String> found =
        LIBRARY.stream()
            .filter(ArchitectureTest::isApi)
            .map(JavaClass::getName)
            .filter(name -> name.startsWith("dev.hygiene." + module + "."));

    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Repository.ROOT.resolve("hygiene-" + module + "/public-types.txt")));
  }

  @Test
  void theSamplesUseOnlyThePublicApi() throws IOException {
    List<Path> sources =
        Repository.files(".java").stream()
            .filter(file -> file.startsWith(Repository.ROOT.resolve("samples")))
            .toList();

    assertThat(sources)
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(file)
                    .content(UTF_8)
                    .doesNotContainPattern("dev\\.hygiene\\.\\w+\\.internal"));
  }
}
