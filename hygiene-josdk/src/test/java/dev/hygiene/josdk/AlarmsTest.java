package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.watch.Alarms;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The timers that wake a primary resource after a delay. */
class AlarmsTest {
  @Test
  void theEarlierOfTwoAlarmsFiresWhicheverWasSetFirst() {
    List<ResourceID> woken = new CopyOnWriteArrayList<>();
    var alarms = new Alarms<ResourceID>(woken::add);
    var first = new ResourceID("first");
    var second = new ResourceID("second");

    alarms.set(first, Duration.ofMillis(200));
    alarms.set(first, Duration.ofHours(1));
    alarms.set(second, Duration.ofHours(1));
    alarms.set(second, Duration.ofMillis(200));

    SiteScenario.await()
        .untilAsserted(() -> assertThat(woken).containsExactlyInAnyOrder(first, second));
  }
}
