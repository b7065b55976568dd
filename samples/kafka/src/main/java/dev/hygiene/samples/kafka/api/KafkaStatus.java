package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has to say. All of it can be worked out again after a crash; why pods rolled is
 * in Events.
 *
 * @param conditions {@code Ready}, and any that other controllers add
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record KafkaStatus(
    @Nullable Long observedGeneration, @Nullable List<Condition> conditions) {}
