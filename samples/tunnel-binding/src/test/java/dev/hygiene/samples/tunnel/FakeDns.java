package dev.hygiene.samples.tunnel;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A provider that outlives the operator, as a real one does, and can be made to fail. */
final class FakeDns implements DnsProvider {
  final Map<String, String> records = new ConcurrentHashMap<>();
  final List<String> calls = new CopyOnWriteArrayList<>();
  volatile Consumer<String> before = hostname -> {};
  volatile Consumer<String> after = hostname -> {};

  @Override
  public void upsert(String hostname, String address) {
    call("upsert", hostname, () -> records.put(hostname, address));
  }

  @Override
  public void delete(String hostname) {
    call("delete", hostname, () -> records.remove(hostname));
  }

  private void call(String verb, String hostname, Runnable effect) {
    calls.add(verb + " " + hostname);
    before.accept(hostname);
    effect.run();
    after.accept(hostname);
  }
}
