package dev.hygiene.samples.tunnel;

import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a binding gets of what it asks for.
 *
 * @param rules those that it may serve
 * @param conflicts why it may not serve the others
 * @param excess why it does not get what it asks for now, if that is too large
 */
record Claim(
    TunnelBinding binding, List<Rule> rules, List<String> conflicts, @Nullable String excess) {

  /**
   * Settles the claims of a tunnel's bindings. Whoever holds a hostname keeps it, so that no edit
   * to one binding harms another, and a free hostname goes to the first that asks.
   *
   * @param tunnel null if it does not exist
   * @param all the bindings of all tunnels, oldest first
   * @param stored the rules that the tunnel serves now
   */
  static List<Claim> settle(
      String key, @Nullable Tunnel tunnel, List<TunnelBinding> all, List<Rule> stored) {
    List<TunnelBinding> ours =
        all.stream().filter(binding -> TunnelOperator.keyOf(binding).equals(key)).toList();
    List<Claim> wishes =
        Capacity.fit(ours.stream().map(binding -> wishOf(binding, tunnel)).toList(), stored);
    Map<String, Claim> byUid =
        wishes.stream()
            .collect(Collectors.toMap(wish -> wish.binding.getMetadata().getUid(), wish -> wish));
    Map<String, TunnelBinding> holders = new HashMap<>();
    for (TunnelBinding binding : all) {
      Set<String> held = binding.status().held();
      Claim wish = byUid.get(binding.getMetadata().getUid());
      if (wish != null) {
        held.retainAll(wish.hostnames());
      }
      held.forEach(hostname -> holders.putIfAbsent(hostname, binding));
    }
    return wishes.stream().map(wish -> wish.grant(holders)).toList();
  }

  List<String> hostnames() {
    return rules.stream().map(Rule::hostname).distinct().toList();
  }

  /** Whether the binding has served a hostname that it does not get now. */
  boolean releasesAny() {
    return !hostnames().containsAll(binding.status().held());
  }

  private static Claim wishOf(TunnelBinding binding, @Nullable Tunnel tunnel) {
    List<Rule> rules =
        tunnel == null || binding.isMarkedForDeletion()
            ? List.of()
            : binding.subjects().stream().map(subject -> Rule.of(subject, tunnel)).toList();
    return new Claim(binding, rules, List.of(), null);
  }

  private Claim grant(Map<String, TunnelBinding> holders) {
    Map<List<String>, Rule> granted = new LinkedHashMap<>();
    List<String> refused = new ArrayList<>();
    for (Rule rule : rules) {
      TunnelBinding holder = holders.computeIfAbsent(rule.hostname(), free -> binding);
      if (!holder.equals(binding)) {
        refused.add(
            "%s is held by TunnelBinding %s. Use another fqdn, or remove it there."
                .formatted(rule.hostname(), Cache.metaNamespaceKeyFunc(holder)));
      } else if (granted.putIfAbsent(List.of(rule.hostname(), rule.path()), rule) != null) {
        refused.add(rule.hostname() + " is in two subjects with the same path. Keep one.");
      }
    }
    return new Claim(binding, List.copyOf(granted.values()), refused, excess);
  }
}
