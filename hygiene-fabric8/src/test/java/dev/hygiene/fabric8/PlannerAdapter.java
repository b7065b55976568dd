package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.PlannerCase.MANAGER;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.FieldOptions;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Planner;
import dev.hygiene.core.internal.plan.Predecessors;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.ConfigWrites;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.schema.OpenApi;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.stored.OwnKeys;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs the calls of a {@link PlannerCase} through the planner, and describes the decisions as plain
 * data. It is the only class of the planner cases that uses the library's internal classes. One
 * instance stands for one run of an operator, and remembers what the operator would.
 */
final class PlannerAdapter {
  private static final Models MODELS = Models.DEFAULT;

  /** The real server when a case is recorded, and the recording when it is replayed. */
  interface Server {
    /**
     * Answers with a tree, or with null if the object does not exist.
     *
     * @param question read, schema, inputs, pods, dryRun, managedFields or write
     * @param request what a real server needs in order to answer
     */
    Object answer(String question, Object request);
  }

  private final PlannerCase testCase;
  private final Options options;
  private final Map<ObjectRef, Memory> memories = new HashMap<>();
  private final ConfigWrites configWrites = new ConfigWrites();
  private Schema schema;

  PlannerAdapter(PlannerCase testCase) {
    this.testCase = testCase;
    this.options =
        new Options(
            MANAGER,
            OwnKeys.ignoredBy(MetadataFilter.gitOps()),
            new Predecessors(
                Set.copyOf(testCase.option("adoptFrom")),
                Set.copyOf(testCase.option("adoptDesiredFrom"))),
            Masks.of(List.of()),
            !testCase.failsOnConflict());
  }

  /**
   * Plans one call, answers the planner's questions, and reviews the reply to the write.
   *
   * @param cached the copy that the caller passes; null for none
   */
  Map<String, Object> call(Map<String, Object> step, Object cached, long now, Server server) {
    Copy live = copy(cached);
    Intent intent = intent(step, cached);
    ObjectRef ref = intent.target().ref();
    Evidence evidence = evidence(intent, now);
    boolean fresh = false;
    List<String> asked = new ArrayList<>();

    Decision decision =
        live == null ? new Decision.NeedsRead() : plan(intent, live, false, evidence);
    while (decision instanceof Decision.Question question) {
      String name = nameOf(question);
      if (asked.size() > 10) {
        throw new AssertionError("The planner keeps asking: " + asked);
      }
      asked.add(name);
      if (question instanceof Decision.NeedsRead) {
        live = copy(server.answer(name, null));
        fresh = true;
        evidence = evidence(intent, now);
        noteStored(intent, live);
      } else if (question instanceof Decision.NeedsOwners owners) {
        live = copy(server.answer(name, owners.patch().body(ref, live)));
        evidence = evidence.withOwnersPatched();
      } else {
        evidence = answer(question, ref, live, evidence, server);
      }
      decision = plan(intent, live, fresh, evidence);
    }

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("asks", asked);
    result.put("decision", nameOf(decision));
    if (decision instanceof Decision.Quiet quiet) {
      memories.put(ref, quiet.memory());
      result.put("restart", describe(quiet.pending()));
      result.put("warnings", quiet.warnings().size());
    } else if (decision instanceof Plan plan) {
      describe(plan, result);
      describe(write(intent, plan, live, evidence, server), result);
    }
    result.values().removeIf(value -> List.of(List.of(), Map.of(), 0).contains(value));
    return result;
  }

  /** The name of the planner's first decision on a call, with no question answered. */
  String firstDecision(Map<String, Object> step, Object cached, long now) {
    Intent intent = intent(step, cached);
    return nameOf(plan(intent, copy(cached), false, evidence(intent, now)));
  }

  private Intent intent(Map<String, Object> step, Object cached) {
    HasMetadata desired = testCase.desired(step);
    ObjectRef ref = Names.of(desired);
    Class<?> type = MODELS.classOf(desired);
    String uid = step.containsKey("apply") ? "" : copy(cached).uid();
    Target target = new Target(ref, Models.shapeOf(type), ModelShapes.isBuiltIn(type), uid);
    FieldOptions fields =
        FieldOptions.of(
            paths("leaveToOthers"), paths("ignoreOrder"), paths("shareList"), paths("exclusive"));
    if (step.containsKey("apply")) {
      RestartHash hash = testCase.hash(step);
      return new Desired(
          target,
          "",
          MODELS.snapshot(ref, desired),
          fields,
          hash == null ? null : hash.inputsFor(MetadataFilter.gitOps()),
          options.filter());
    }
    if (step.containsKey("applyStatus")) {
      Map<String, Object> body = TestData.tree(Map.of("status", step.get("applyStatus")));
      return new DesiredStatus(target, FlatTree.of(body), copy(cached), fields, false);
    }
    if (step.containsKey("labels")) {
      Map<String, String> labels = new HashMap<>();
      TestData.map(step.get("labels")).forEach((key, value) -> labels.put(key, (String) value));
      return new MetadataEdit.Keys(target, "labels", labels);
    }
    boolean add = step.containsKey("addFinalizer");
    return new MetadataEdit.Finalizer(
        target, (String) step.get(add ? "addFinalizer" : "removeFinalizer"), add);
  }

  private List<Path> paths(String option) {
    return testCase.option(option).stream().map(Path::parse).toList();
  }

  private Copy copy(Object tree) {
    return tree == null ? null : new ObjectCopy<>(testCase.object(tree), MODELS);
  }

  private Evidence evidence(Intent intent, long now) {
    Evidence evidence =
        Evidence.of(now, configWrites.historyOf(intent.inputs(), testCase.namespace()), true);
    return intent.target().builtIn() || schema == null ? evidence : evidence.withSchema(schema);
  }

  private Decision plan(Intent intent, Copy copy, boolean fresh, Evidence evidence) {
    Memory memory = memories.getOrDefault(intent.target().ref(), Memory.NONE);
    Planner planner = new Planner(options);
    if (copy == null) {
      return planner.planAbsent(intent, memory, evidence);
    }
    Live live = fresh ? Live.fresh(copy, memory) : Live.cached(copy, memory);
    return Planner.isSettled(intent, live, evidence)
        ? Decision.Quiet.of(live)
        : planner.plan(intent, live, evidence);
  }

  private Evidence answer(
      Decision.Question question, ObjectRef ref, Copy live, Evidence evidence, Server server) {
    if (question instanceof Decision.NeedsSchema) {
      return evidence.withSchema(fetchSchema(ref, server));
    }
    if (question instanceof Decision.NeedsDryRun dryRun) {
      return evidence.withDryRun(copy(server.answer("dryRun", dryRun.patch().body(ref, live))));
    }
    if (question instanceof Decision.NeedsPods pods) {
      List<Object> listed = List.copyOf(TestData.maps(server.answer("pods", pods.selector())));
      return evidence.withPods(RunningPods.of(ref, listed));
    }
    if (question instanceof Decision.NeedsInputs) {
      Copy config = copy(server.answer("inputs", null));
      return evidence.withInputs(config == null ? Map.of() : Map.of("config", config));
    }
    if (question instanceof Decision.NeedsPermit) {
      return evidence.withWait("");
    }
    throw new AssertionError("A planner case cannot answer " + question);
  }

  private Schema fetchSchema(ObjectRef ref, Server server) {
    if (schema == null) {
      Map<String, Object> document = TestData.map(server.answer("schema", null));
      schema =
          OpenApi.read(document, ref.apiVersion(), Models.METADATA_FIELD).schemas().get(ref.kind());
    }
    return schema;
  }

  private Review write(Intent intent, Plan plan, Copy live, Evidence evidence, Server server) {
    ObjectRef ref = intent.target().ref();
    if (intent.target().holdsFiles()) {
      configWrites.sending(ref, configWrites.next(), live, plan.differences(), MANAGER);
    }
    List<Object> bodies = plan.patches().stream().map(patch -> patch.body(ref, live)).toList();
    Copy reply = copy(server.answer("write", bodies));
    Review review = Review.of(options, intent, plan, live, reply, evidence);
    if (review.needsSchema()) {
      Evidence withSchema = evidence.withSchema(fetchSchema(ref, server));
      review = Review.of(options, intent, plan, live, reply, withSchema);
    }
    memories.put(ref, review.memory());
    noteStored(intent, reply);
    return review;
  }

  private void noteStored(Intent intent, Copy stored) {
    if (stored != null && intent.target().holdsFiles()) {
      configWrites.seen(intent.target().ref(), stored, MANAGER);
    }
  }

  // These names are in the recordings, so they must not follow the renaming of a class.
  private static String nameOf(Decision decision) {
    if (decision instanceof Decision.Conflict conflict) {
      return "refuse, conflict at %s with %s".formatted(conflict.paths(), conflict.rivals());
    }
    if (decision instanceof Decision.Immutable immutable) {
      return "refuse, immutable at " + immutable.paths();
    }
    if (decision instanceof Decision.Foreign foreign) {
      return "refuse, not a child of %s, its controller is %s"
          .formatted(foreign.owner(), foreign.controller());
    }
    return Map.<Class<?>, String>of(
            Plan.class, "write",
            Decision.Quiet.class, "quiet",
            Decision.Gone.class, "gone",
            Decision.NeedsRead.class, "read",
            Decision.NeedsSchema.class, "schema",
            Decision.NeedsInputs.class, "inputs",
            Decision.NeedsPods.class, "pods",
            Decision.NeedsPermit.class, "permitToRoll",
            Decision.NeedsDryRun.class, "dryRun",
            Decision.NeedsOwners.class, "managedFields")
        .getOrDefault(decision.getClass(), decision.toString());
  }

  private static void describe(Plan plan, Map<String, Object> result) {
    result.put(
        "reasons",
        plan.reasons().stream()
            .map(reason -> describe(reason.change()) + (reason.isRepair() ? ", a repair" : ""))
            .toList());
    result.put("patches", plan.patches().stream().map(PlannerAdapter::describe).toList());
    result.put("restart", describe(plan.restart()));
    result.put("takesOverFrom", plan.takenOver().from());
    result.put(
        "takeoverRemoves", plan.takenOver().removed().stream().map(String::valueOf).toList());
    result.put("warnings", plan.warnings().size());
  }

  private static void describe(Review review, Map<String, Object> result) {
    result.put("outcome", review.outcome().name());
    result.put("restarted", describe(review.restart()));
    result.put("rewritten", review.rewritten().stream().map(PlannerAdapter::describe).toList());
  }

  private static Map<String, Object> describe(Patch patch) {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("type", patch.type().name());
    result.put("subresource", patch.subresource());
    result.put("checksVersion", patch.guarded());
    result.put("content", patch.content());
    result.values().remove("");
    return result;
  }

  private static String describe(Change change) {
    String writer = change.lastWriter() == null ? "" : ", written by " + change.lastWriter();
    return change.kind() + " " + change.path() + writer;
  }

  private static Map<String, Object> describe(RestartDecision restart) {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("reasons", restart.reasons());
    result.put("waitsBecause", restart.waitReason());
    result.values().removeAll(List.of("", List.of()));
    return result;
  }
}
