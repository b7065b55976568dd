package dev.hygiene.random.edits;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Two specs that an operator applies in turn, and what happens in between. The seed decides it all.
 *
 * @param handEdits candidates for the edit in between; the first one that the server accepts and
 *     that changes something is made
 * @param typed whether the operator passes model classes, and not generic resources
 * @param cached whether the operator passes a current copy of the object with B
 */
record Pair(
    long seed,
    Kind kind,
    Map<String, Object> a,
    List<HandEdit> handEdits,
    Map<String, Object> b,
    boolean typed,
    boolean restarts,
    boolean cached) {
  private static final int HAND_EDITS_TRIED = 6;

  static Pair of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Kind kind = any(Kind.ALL, random);
    List<Aspect> aspects = kind.aspects();
    List<Integer> a = choices(kind, random);
    List<HandEdit> handEdits = random.nextBoolean() ? handEdits(kind, a, random) : List.of();

    int relation = random.nextInt(10);
    List<Integer> b = new ArrayList<>(relation == 0 ? choices(kind, random) : a);
    if (relation > 1) {
      int changes = random.nextInt(1, 4);
      // The hardest cases are those where B changes the same fields as the hand edit, perhaps to
      // the same values.
      if (!handEdits.isEmpty() && random.nextInt(3) == 0) {
        HandEdit edit = handEdits.get(0);
        b.set(
            aspects.indexOf(edit.aspect()),
            random.nextInt(3) == 0 ? edit.to() : other(edit.aspect(), edit.from(), random));
        changes--;
      }
      for (; changes > 0; changes--) {
        int index = aspects.indexOf(anyAspect(aspects, random));
        b.set(index, other(aspects.get(index), a.get(index), random));
      }
    }
    return new Pair(
        seed,
        kind,
        kind.spec(a),
        handEdits,
        kind.spec(b),
        random.nextBoolean(),
        random.nextInt(3) == 0,
        random.nextInt(3) == 0);
  }

  private static List<Integer> choices(Kind kind, SplittableRandom random) {
    return kind.aspects().stream()
        .map(aspect -> random.nextInt(3) == 0 ? 0 : random.nextInt(aspect.alternatives().size()))
        .toList();
  }

  private static List<HandEdit> handEdits(Kind kind, List<Integer> a, SplittableRandom random) {
    List<Aspect> aspects = kind.aspects();
    Map<String, Object> spec = kind.spec(a);
    List<Aspect> set =
        aspects.stream()
            .filter(aspect -> aspect.isSet(a.get(aspects.indexOf(aspect)), spec))
            .toList();
    List<HandEdit> edits = new ArrayList<>();
    while (!set.isEmpty() && edits.size() < HAND_EDITS_TRIED) {
      Aspect aspect = anyAspect(set, random);
      int from = a.get(aspects.indexOf(aspect));
      edits.add(new HandEdit(aspect, from, other(aspect, from, random)));
    }
    return edits;
  }

  /** Chooses a place first, so that a container's many aspects do not crowd out the kind's own. */
  private static Aspect anyAspect(List<Aspect> aspects, SplittableRandom random) {
    List<String> place = any(aspects.stream().map(Aspect::place).distinct().toList(), random);
    return any(aspects.stream().filter(aspect -> aspect.place().equals(place)).toList(), random);
  }

  private static int other(Aspect aspect, int alternative, SplittableRandom random) {
    int count = aspect.alternatives().size();
    return (alternative + random.nextInt(1, count)) % count;
  }

  private static <T> T any(List<T> list, SplittableRandom random) {
    return list.get(random.nextInt(list.size()));
  }
}
