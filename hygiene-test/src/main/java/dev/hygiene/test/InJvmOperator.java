package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * An operator in this JVM. It is started in a thread group of its own, which the threads that it
 * and its client create inherit, so that their CPU time can be added up.
 */
final class InJvmOperator implements OperatorInstance {

  private final ThreadGroup threads;
  private final KubernetesClient client;
  private final AutoCloseable handle;

  private InJvmOperator(ThreadGroup threads, KubernetesClient client, AutoCloseable handle) {
    this.threads = threads;
    this.client = client;
    this.handle = handle;
  }

  static InJvmOperator start(
      Scenario.Operator operator,
      Supplier<KubernetesClient> clientFactory,
      String namespace,
      Duration limit) {
    ThreadGroup threads = new ThreadGroup("operator-" + namespace);
    FutureTask<InJvmOperator> starting =
        new FutureTask<>(
            () -> {
              KubernetesClient client = clientFactory.get();
              try {
                return new InJvmOperator(threads, client, operator.start(client, namespace));
              } catch (Exception e) {
                client.close();
                throw e;
              }
            });
    Thread thread = new Thread(threads, starting, threads.getName());
    thread.setDaemon(true);
    thread.start();
    try {
      return starting.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new IllegalStateException("The operator did not start: " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      starting.cancel(true);
      throw new IllegalStateException(
          "The operator was still starting after %d s. Its factory must return, and leave the work to other threads."
              .formatted(limit.toSeconds()),
          e);
    } catch (InterruptedException e) {
      starting.cancel(true);
      throw Wait.interrupted(e);
    }
  }

  @Override
  public Duration cpuTime() {
    Thread[] all = new Thread[threads.activeCount() + 8];
    return Duration.ofNanos(
        Arrays.stream(all, 0, threads.enumerate(all))
            .mapToLong(
                thread ->
                    Math.max(
                        0, ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId())))
            .sum());
  }

  @Override
  public Duration cpuNoise() {
    return Duration.ofMillis(2);
  }

  @Override
  public void stop() {
    try (client) {
      handle.close();
    } catch (Exception e) {
      throw new IllegalStateException("The operator did not stop: " + e, e);
    }
  }
}
