package dev.hygiene.samples.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Shares out the room in a tunnel's ConfigMap. A binding that asks for more than it can have keeps
 * the rules that it serves, and takes no room from any other.
 */
final class Capacity {
  private static final int FOR_A_BINDING = 128 * 1024;

  /** A ConfigMap holds 1,024 KiB. */
  private static final int FOR_A_TUNNEL = 1000 * 1024;

  private record Request(Claim wish, List<Rule> served, int size, int growth) {}

  private Capacity() {}

  /**
   * The wishes that fit, and in place of each other one what its binding has now.
   *
   * @param stored the rules that the ConfigMap has now
   */
  static List<Claim> fit(List<Claim> wishes, List<Rule> stored) {
    Map<String, List<Rule>> byHostname =
        stored.stream().collect(Collectors.groupingBy(Rule::hostname));
    List<Request> requests = wishes.stream().map(wish -> request(wish, byHostname)).toList();
    int free =
        FOR_A_TUNNEL
            - requests.stream().mapToInt(request -> request.size() - request.growth()).sum();
    IdentityHashMap<Claim, Claim> refused = new IdentityHashMap<>();
    // The most modest go first.
    for (Request request :
        requests.stream().sorted(Comparator.comparingInt(Request::growth)).toList()) {
      if (request.size() > FOR_A_BINDING) {
        refused.put(
            request.wish(),
            refuse(
                request,
                "a binding may have %d KiB. Split it, or shorten its paths."
                    .formatted(FOR_A_BINDING / 1024)));
      } else if (request.growth() > Math.max(free, 0)) {
        refused.put(
            request.wish(),
            refuse(request, "the tunnel is full. Move this binding to another tunnel."));
      } else {
        free -= request.growth();
      }
    }
    return wishes.stream().map(wish -> refused.getOrDefault(wish, wish)).toList();
  }

  private static Request request(Claim wish, Map<String, List<Rule>> stored) {
    List<Rule> served =
        wish.binding().status().held().stream()
            .sorted()
            .flatMap(hostname -> stored.getOrDefault(hostname, List.of()).stream())
            .toList();
    int size = sizeOf(wish.rules());
    return new Request(wish, served, size, size - sizeOf(served));
  }

  private static Claim refuse(Request request, String cure) {
    String excess =
        "The rules for .subjects take %d KiB, and %s".formatted(request.size() / 1024 + 1, cure);
    return new Claim(request.wish().binding(), request.served(), List.of(), excess);
  }

  private static int sizeOf(List<Rule> rules) {
    return Ingress.write(rules).getBytes(UTF_8).length;
  }
}
