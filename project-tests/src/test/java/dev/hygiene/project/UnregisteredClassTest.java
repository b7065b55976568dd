package dev.hygiene.project;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.dto.Defaults;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * A native image shows no member of a class that is not registered for reflection. This test
 * generates a class that looks the same on a JVM.
 */
class UnregisteredClassTest {
  record Spec(Object settings) {}

  @Test
  void aClassThatShowsNoMemberIsRefusedWhereverItIsRead() throws ReflectiveOperationException {
    Object hidden = withoutMembers();
    var widget =
        new GenericKubernetesResourceBuilder()
            .withApiVersion("example.com/v1")
            .withKind("Widget")
            .withNewMetadata()
            .withName("a")
            .endMetadata()
            .addToAdditionalProperties("spec", new Spec(hidden))
            .build();
    var config = new ConfigBuilder().withAutoConfigure(false).build();

    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(
              () -> RestartHash.builder().add("spec", new Spec(hidden)).build(),
              () -> Defaults.fill(new Spec(hidden)),
              () -> Hygiene.create(client, "test").drift(widget, null))) {
        assertThatIllegalArgumentException()
            .isThrownBy(call)
            .withMessageContainingAll("project.Hidden", "@RegisterForReflection");
      }
    }
  }

  private static Object withoutMembers() throws ReflectiveOperationException {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC,
        "dev/hygiene/project/Hidden",
        null,
        "java/lang/Object",
        null);
    Class<?> type = MethodHandles.lookup().defineClass(writer.toByteArray());
    // Only this can make an instance of a class that has no constructor.
    Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    unsafe.setAccessible(true);
    return unsafe
        .getType()
        .getMethod("allocateInstance", Class.class)
        .invoke(unsafe.get(null), type);
  }
}
