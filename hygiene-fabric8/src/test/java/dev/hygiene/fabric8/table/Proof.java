package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hygiene.core.internal.schema.BuiltInTable;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Table;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.table.Server.Reply;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks single claims of the tables with dry runs on a real server. Each check fails if its claim
 * is false.
 */
final class Proof {
  /**
   * The minor version of Kubernetes that the tables describe. It has every row's field, so no row
   * is skipped on it.
   */
  static final int TABLE_MINOR = 34;

  private static final BuiltInTable TABLE = BuiltInTable.of(Table.CURRENT);
  private static final String BASE64 = "c3BlY2ltZW4=";

  private final int minor;
  private final DryRuns dryRuns;
  private final Map<Model, List<Place>> places = new LinkedHashMap<>();

  private record Place(Specimen specimen, Site site) {
    Map<String, Object> object() {
      return site.in(specimen.manifest());
    }
  }

  Proof(Server server, List<Specimen> specimens) {
    this.minor = server.minor();
    this.dryRuns = new DryRuns(server);
    // Small specimens first: they are the quickest to send.
    specimens.stream()
        .sorted(Comparator.comparing(specimen -> Json.write(specimen.manifest()).length()))
        .flatMap(specimen -> specimen.sites().stream().map(site -> new Place(specimen, site)))
        .forEach(p -> places.computeIfAbsent(p.site().model(), m -> new ArrayList<>()).add(p));
  }

  /** The types that the specimens contain. */
  Set<Model> models() {
    return places.keySet();
  }

  /** What the server would store. Skips a specimen that is newer than the server. */
  Map<String, Object> stored(Specimen specimen) {
    assumeTrue(specimen.sinceMinor() <= minor, () -> tooNew(specimen));
    return dryRuns.of(specimen).object();
  }

  /** Why the server does not store all of the specimen; empty if it does. */
  List<String> droppedFields(Specimen specimen) {
    Reply reply = dryRuns.of(specimen);
    if (!reply.accepted()) {
      return List.of(reply.message());
    }
    return specimen.sites().stream()
        .flatMap(
            site ->
                site.in(specimen.manifest()).keySet().stream()
                    .filter(field -> !site.in(reply.body()).containsKey(field))
                    .map(field -> site.describe(field) + " is dropped"))
        .toList();
  }

  /**
   * The server treats the zero value and a missing field alike: it stores the same, or gives the
   * same error.
   */
  void zeroIsAbsence(Model model, String field) {
    Place place = lacking(model, field, p -> true).get(0);
    assertThat(send(place, field, model.zero(field)))
        .as("zero, against absent")
        .isEqualTo(send(place, field, null));
  }

  /**
   * An empty list or map is stored like a missing one, in the first specimen that accepts it. If
   * none does, the field must be required: every specimen gets the same error for both.
   */
  void emptyIsAbsence(Model model, String field) {
    Object empty = model.zero(field);
    List<Place> all = lacking(model, field, p -> true);
    List<Place> checked =
        all.stream()
            .filter(p -> send(p, field, empty).accepted())
            .findFirst()
            .map(List::of)
            .orElse(all);
    for (Place place : checked) {
      assertThat(send(place, field, empty))
          .as("empty, against absent, in %s", place.specimen())
          .isEqualTo(send(place, field, null));
    }
  }

  /** Every place refuses the field even when it is empty, so it is never stored. */
  void emptyIsForbidden(Model model, String field) {
    for (Place place : lacking(model, field, p -> true)) {
      assertThat(send(place, field, model.zero(field)).message())
          .as("the refusal of empty, in %s", place.specimen())
          .contains("FieldValueForbidden", field);
    }
  }

  boolean isUnknown(Model model, String field) {
    Place place = having(model, field);
    return namesAnUnknownField(
        dryRuns.of(place.specimen(), place.site(), field, model.zero(field)));
  }

  void zeroIsNotAbsence(Model model, String field) {
    Place place = having(model, field);
    assertThat(send(place, field, model.zero(field)))
        .as("zero, against absent")
        .isNotEqualTo(send(place, field, null));
  }

  void roundsToMilli(Model model, String field) {
    Place place = having(model, field);
    Object key = Trees.map(place.object().get(field)).keySet().stream().findFirst().orElse("cpu");
    // Other fields of the specimen bound this one, so only the last digits may change.
    Object amount = Trees.map(place.object().get(field)).getOrDefault(key, "1");
    BigDecimal whole = new Quantity(amount.toString()).getNumericalAmount();
    String below = whole.subtract(new BigDecimal("0.0009")).toPlainString();

    Object stored = Trees.map(storedField(place, field, Map.of(key, below))).get(key);

    assertThat(new Quantity(stored.toString()).getNumericalAmount()).isEqualByComparingTo(whole);
  }

  void skipsLineBreaks(Model model, String field) {
    Place place = having(model, field);
    boolean many = model.isCollection(field);
    String clean = many ? BASE64 : (String) place.object().get(field);
    String broken = clean.substring(0, 4) + "\r\n" + clean.substring(4) + "\n";

    assertThat(storedField(place, field, many ? Map.of("key", broken) : broken))
        .isEqualTo(many ? Map.of("key", clean) : clean);
  }

  /**
   * In a specimen for which this is the first rule that applies, leaving the field out stores the
   * same as sending the rule's value.
   */
  void fillsIn(Model model, String field, List<DefaultRule> rules, DefaultRule rule) {
    model.field(field);
    Predicate<Place> applies = p -> rule.equals(firstThatApplies(model, rules, p.object()));
    Place place =
        lacking(model, field, applies).stream()
            .filter(p -> send(p, field, null).accepted())
            .findFirst()
            .orElseThrow(() -> new AssertionError("no specimen is valid without " + field));
    Object value = valueOf(rule, place.object());

    assertThat(contains(storedField(place, field, null), value))
        .as("%s is filled in, as in %s", value, storedField(place, field, null))
        .isTrue();
    assertThat(send(place, field, value)).isEqualTo(send(place, field, null));
  }

  /**
   * The defaults that the table predicts for this specimen, but that the server does not fill in.
   */
  List<String> wrongDefaults(Specimen specimen) {
    Map<String, Object> stored = stored(specimen);
    List<String> broken = new ArrayList<>();
    for (Site site : specimen.sites()) {
      Map<String, Object> sent = site.in(specimen.manifest());
      for (String field : site.model().fields().keySet()) {
        Object predicted = sent.containsKey(field) ? null : defaultOf(site.model(), field, sent);
        Object actual = site.in(stored).get(field);
        if (predicted != null && !contains(actual, predicted)) {
          broken.add(
              site.describe(field) + " is " + actual + ", not " + predicted + ", in " + sent);
        }
      }
    }
    return broken;
  }

  static @Nullable Object defaultOf(Model model, String field, Map<String, Object> object) {
    DefaultRule rule = firstThatApplies(model, TABLE.defaults(model.name(), field), object);
    return rule == null ? null : valueOf(rule, object);
  }

  // Two equal errors prove less than two equal stored objects, so specimens that are valid without
  // the field come first.
  private List<Place> lacking(Model model, String field, Predicate<Place> suits) {
    // The object's own metadata is skipped, because its name and namespace are also in the URL.
    return placesOf(model, suits.and(p -> !p.site().path().equals(List.of("metadata"))))
        .sorted(Comparator.comparing(p -> p.object().containsKey(field)))
        .toList();
  }

  private Place having(Model model, String field) {
    model.field(field);
    return placesOf(model, p -> true)
        .min(Comparator.comparing(p -> !p.object().containsKey(field)))
        .orElseThrow();
  }

  private Stream<Place> placesOf(Model model, Predicate<Place> suits) {
    List<Place> all = places.getOrDefault(model, List.of()).stream().filter(suits).toList();
    assertThat(all).as("specimens of %s that suit the row", model.name()).isNotEmpty();
    List<Place> served = all.stream().filter(p -> p.specimen().sinceMinor() <= minor).toList();
    assumeFalse(served.isEmpty(), () -> tooNew(all.get(0).specimen()));
    return served.stream();
  }

  private Object storedField(Place place, String field, @Nullable Object value) {
    return place.site().in(send(place, field, value).object()).get(field);
  }

  private Reply send(Place place, String field, @Nullable Object value) {
    Reply reply = dryRuns.of(place.specimen(), place.site(), field, value);
    if (namesAnUnknownField(reply)) {
      assumeTrue(minor >= TABLE_MINOR, () -> "Kubernetes 1." + minor + ": " + reply.message());
      throw new AssertionError(reply.message());
    }
    return reply;
  }

  private static boolean namesAnUnknownField(Reply reply) {
    return !reply.accepted() && reply.message().contains("unknown field");
  }

  private String tooNew(Specimen specimen) {
    return "Kubernetes 1.%d lacks %s: %s".formatted(minor, specimen, droppedFields(specimen));
  }

  private static @Nullable DefaultRule firstThatApplies(
      Model model, List<DefaultRule> rules, Map<String, Object> object) {
    return rules.stream()
        .filter(rule -> rule.when().stream().allMatch(when -> holds(when, model, object)))
        .findFirst()
        .orElse(null);
  }

  private static boolean holds(DefaultRule.When when, Model model, Map<String, Object> object) {
    model.field(when.path().get(0));
    Object value = Trees.get(object, when.path().toArray(String[]::new));
    boolean defaulted = value == null && when.defaulted() && when.path().size() == 1;
    return when.holds().test(defaulted ? defaultOf(model, when.path().get(0), object) : value);
  }

  private static Object valueOf(DefaultRule rule, Map<String, Object> object) {
    return rule.sibling() == null ? rule.value() : object.get(rule.sibling());
  }

  /** Like equals, but a struct may have more fields, since the server fills in its defaults too. */
  private static boolean contains(@Nullable Object actual, Object expected) {
    if (expected instanceof Map && actual instanceof Map) {
      return Trees.map(expected).entrySet().stream()
          .allMatch(entry -> contains(Trees.get(actual, entry.getKey()), entry.getValue()));
    }
    return expected.equals(actual);
  }
}
