package dev.hygiene.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TrafficTest {
  private static final RequestLog.Request CREATE =
      new RequestLog.Request("POST", "/api/v1/namespaces/shop/configmaps", "", "");

  // In a shared namespace the journal follows no write without a name, and so needs no server.
  private final Traffic traffic = new Traffic(new Journal(null, namespace -> false));

  @Test
  void aWriteWhoseAnswerIsReportedLateStillComesBeforeWhatTheOperatorDidNext() {
    Instant start = Instant.now();
    traffic.sent("1", CREATE, "", false);
    Instant carriedOn = Instant.now();
    Wait.pause(Duration.ofMillis(5));
    traffic.answered("1", CREATE, "", "application/json", 201);

    assertThat(traffic.lastProgress()).isBetween(start, carriedOn);
    assertThat(traffic.isWaitingForServer()).isFalse();
  }

  @Test
  void aRefusedWriteIsNoProgress() {
    traffic.sent("1", CREATE, "", false);
    traffic.answered("1", CREATE, "", "application/json", 403);

    assertThat(traffic.lastProgress()).isEqualTo(Instant.MIN);
  }
}
