package dev.hygiene.samples.demo.naive;

import dev.hygiene.samples.tunnel.DnsProvider;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;

/** Runs one naive operator as a process, for {@code ./check}. */
public final class Main {
  private Main() {}

  /** The argument is {@code tunnel}, {@code kafka} or {@code sync}. */
  public static void main(String[] args) throws InterruptedException {
    KubernetesClient client = new KubernetesClientBuilder().build();
    switch (String.join(" ", args)) {
      case "tunnel" -> NaiveTunnelOperator.start(client, new NoDns());
      case "kafka" -> PlainKafkaOperator.start(client, client.getNamespace());
      case "sync" -> NaiveSyncOperator.start(client);
      default -> throw new IllegalArgumentException("Name one operator: tunnel, kafka or sync.");
    }
    Thread.currentThread().join();
  }

  private static final class NoDns implements DnsProvider {
    @Override
    public void upsert(String hostname, String address) {}

    @Override
    public void delete(String hostname) {}
  }
}
