package dev.hygiene.test.rules;

import static dev.hygiene.test.rules.Verdicts.messages;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.test.HygieneRules;
import io.strimzi.api.kafka.model.bridge.KafkaBridge;
import io.strimzi.api.kafka.model.connect.KafkaConnect;
import io.strimzi.api.kafka.model.connector.KafkaConnector;
import io.strimzi.api.kafka.model.kafka.Kafka;
import io.strimzi.api.kafka.model.mirrormaker.KafkaMirrorMaker;
import io.strimzi.api.kafka.model.mirrormaker2.KafkaMirrorMaker2;
import io.strimzi.api.kafka.model.nodepool.KafkaNodePool;
import io.strimzi.api.kafka.model.podset.StrimziPodSet;
import io.strimzi.api.kafka.model.rebalance.KafkaRebalance;
import io.strimzi.api.kafka.model.topic.KafkaTopic;
import io.strimzi.api.kafka.model.user.KafkaUser;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs the rules on Strimzi's API classes, and confirms each finding independently, through {@code
 * java.beans} and reflection.
 */
class RulesOnStrimziTest {
  private static final String MODEL = "io.strimzi.api.kafka.model.";

  @SuppressWarnings("deprecation")
  private static final List<String> FINDINGS =
      messages(
          HygieneRules.all(),
          Kafka.class,
          KafkaBridge.class,
          KafkaConnect.class,
          KafkaConnector.class,
          KafkaMirrorMaker.class,
          KafkaMirrorMaker2.class,
          KafkaNodePool.class,
          KafkaRebalance.class,
          KafkaTopic.class,
          KafkaUser.class,
          StrimziPodSet.class);

  @Test
  void eachReportedPrimitiveIsPrimitiveAndOptional() throws Exception {
    List<String> places = places("is an optional primitive");
    for (String place : places) {
      Method getter = getter(place);
      assertThat(getter.getReturnType()).as(place).isPrimitive();
      assertThat(isRequired(getter)).as(place).isFalse();
    }
    assertThat(places)
        .hasSize(54)
        .contains(MODEL + "kafka.PersistentClaimStorage.deleteClaim")
        .doesNotContain(MODEL + "kafka.listener.GenericKafkaListener.port")
        .noneMatch(place -> place.contains("Status"));
  }

  @Test
  void eachReportedInitialValueIsSetInANewInstance() throws Exception {
    List<String> places = places("has a value in a new instance");
    for (String place : places) {
      Object value = getter(place).invoke(owner(place).getConstructor().newInstance());
      assertThat(value).as(place).isNotNull().isNotIn(false, 0, 0L);
      assertThat(isRequired(getter(place))).as(place).isFalse();
    }
    assertThat(places).hasSize(58).contains(MODEL + "common.Probe.timeoutSeconds");
  }

  @Test
  void noOtherRuleFindsAnything() {
    assertThat(FINDINGS).hasSize(54 + 58);
  }

  private static List<String> places(String fault) {
    return FINDINGS.stream()
        .filter(text -> text.contains(fault))
        .map(text -> text.substring(0, text.indexOf(' ')))
        .toList();
  }

  private static Class<?> owner(String place) throws ClassNotFoundException {
    return Class.forName(place.substring(0, place.lastIndexOf('.')));
  }

  private static Method getter(String place) throws Exception {
    return Stream.of(Introspector.getBeanInfo(owner(place)).getPropertyDescriptors())
        .filter(property -> place.endsWith("." + property.getName()))
        .map(PropertyDescriptor::getReadMethod)
        .findFirst()
        .orElseThrow(() -> new AssertionError(place + " has no getter"));
  }

  private static boolean isRequired(Method getter) {
    return getter.isAnnotationPresent(JsonProperty.class)
        && getter.getAnnotation(JsonProperty.class).required();
  }
}
