package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * One instance of an operator. It is started in a thread group of its own, which the threads that
 * it and its client create inherit, so that one that is slow can be told from one that is done.
 */
final class RunningOperator {
  private static final Set<Thread.State> AT_WORK =
      Set.of(Thread.State.RUNNABLE, Thread.State.BLOCKED);

  private final ThreadGroup threads;
  private final KubernetesClient client;
  private final AutoCloseable handle;

  private RunningOperator(ThreadGroup threads, KubernetesClient client, AutoCloseable handle) {
    this.threads = threads;
    this.client = client;
    this.handle = handle;
  }

  static RunningOperator start(
      Scenario.Operator operator,
      Supplier<KubernetesClient> clients,
      String namespace,
      Duration limit) {
    ThreadGroup threads = new ThreadGroup("operator-" + namespace);
    FutureTask<RunningOperator> start =
        new FutureTask<>(
            () -> {
              KubernetesClient client = clients.get();
              try {
                return new RunningOperator(threads, client, operator.start(client, namespace));
              } catch (Exception e) {
                client.close();
                throw e;
              }
            });
    Thread thread = new Thread(threads, start, threads.getName());
    thread.setDaemon(true);
    thread.start();
    try {
      return start.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new IllegalStateException("The operator did not start: " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      start.cancel(true);
      throw new IllegalStateException(
          "The operator was still starting after %d s. Its factory must return, and leave the work to other threads."
              .formatted(limit.toSeconds()),
          e);
    } catch (InterruptedException e) {
      start.cancel(true);
      throw Wait.interrupted(e);
    }
  }

  /**
   * The name of a thread that is computing, or waiting for a core or a monitor, if there is one.
   */
  Optional<String> busyThread() {
    Thread[] all = new Thread[threads.activeCount() + 8];
    // A thread that waits for a socket is runnable too, but in native code.
    return Arrays.stream(all, 0, threads.enumerate(all))
        .filter(thread -> AT_WORK.contains(thread.getState()))
        .map(thread -> ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()))
        .filter(info -> info != null && !info.isInNative())
        .map(ThreadInfo::getThreadName)
        .findFirst();
  }

  void stop() {
    try (client) {
      handle.close();
    } catch (Exception e) {
      throw new IllegalStateException("The operator did not stop: " + e, e);
    }
  }
}
