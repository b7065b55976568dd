package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An operator in this JVM. It is started in a thread group of its own, which the threads that it
 * and its client create inherit, so that their CPU time can be added up, and their exceptions
 * found.
 */
final class InJvmOperator implements OperatorInstance {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final ThrowDetector throwDetector;
  private final ThreadGroup threads;
  private final KubernetesClient client;
  private final AutoCloseable handle;

  private InJvmOperator(
      ThrowDetector throwDetector,
      ThreadGroup threads,
      KubernetesClient client,
      AutoCloseable handle) {
    this.throwDetector = throwDetector;
    this.threads = threads;
    this.client = client;
    this.handle = handle;
  }

  static InJvmOperator start(
      Scenario.Operator operator,
      Supplier<KubernetesClient> clientFactory,
      String namespace,
      ThrowDetector throwDetector,
      Duration limit) {
    ThreadGroup threads = throwDetector.threadsOfNewInstance();
    FutureTask<InJvmOperator> starting =
        new FutureTask<>(
            () -> {
              KubernetesClient client = clientFactory.get();
              try {
                return new InJvmOperator(
                    throwDetector, threads, client, operator.start(client, namespace));
              } catch (Exception e) {
                client.close();
                throw e;
              }
            });
    Thread thread = new Thread(threads, starting, "operator-" + namespace);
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
    return Duration.ofNanos(
        threads().mapToLong(thread -> Math.max(0, THREADS.getThreadCpuTime(thread.getId()))).sum());
  }

  /** A thread that waits for the network is runnable too, but in native code. */
  @Override
  public boolean wantsCpu() {
    return threads()
        .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
        .map(thread -> THREADS.getThreadInfo(thread.getId()))
        .anyMatch(info -> info != null && !info.isInNative());
  }

  private Stream<Thread> threads() {
    Thread[] all = new Thread[threads.activeCount() + 8];
    return Arrays.stream(all, 0, threads.enumerate(all));
  }

  @Override
  public Duration cpuNoise() {
    return Duration.ofMillis(2);
  }

  @Override
  public void stop() {
    throwDetector.whileStopping(this::close);
  }

  private void close() {
    try (client) {
      handle.close();
    } catch (Exception e) {
      throw new IllegalStateException("The operator did not stop: " + e, e);
    }
  }
}
