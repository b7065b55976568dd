package dev.hygiene.test;

import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit 5 tests a {@link Scenario} parameter on the {@linkplain ControlPlane#shared shared
 * control plane}. A test and its {@code @BeforeEach} and {@code @AfterEach} methods get the same
 * one, which is closed after them. A parameter of type {@link ControlPlane} is filled too.
 */
public final class ScenarioExtension implements ParameterResolver {
  /** For JUnit. */
  public ScenarioExtension() {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return Set.of(Scenario.class, ControlPlane.class).contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (parameter.getParameter().getType() == ControlPlane.class) {
      return ControlPlane.shared();
    }
    // A JUnit store falls back to its parent's values. With the unique id as key, a test does not
    // get the scenario of its class.
    return context
        .getStore(ExtensionContext.Namespace.create(ScenarioExtension.class))
        .getOrComputeIfAbsent(
            context.getUniqueId(),
            id -> new StoredScenario(Scenario.on(ControlPlane.shared())),
            StoredScenario.class)
        .scenario();
  }

  // JUnit before 5.13 closes only a CloseableResource. Later versions deprecate that in favour of
  // AutoCloseable, so this implements both.
  @SuppressWarnings("deprecation")
  private record StoredScenario(Scenario scenario)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      scenario.close();
    }
  }
}
