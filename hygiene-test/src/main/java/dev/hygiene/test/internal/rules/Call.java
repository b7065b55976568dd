package dev.hygiene.test.internal.rules;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import dev.hygiene.core.HygieneExempt;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * A call of a method, or a reference to one.
 *
 * @param owner the callee's class, with slashes
 * @param operands the receiver, if there is one, and then the arguments
 */
record Call(
    JavaClass origin,
    MethodNode caller,
    Location location,
    String owner,
    String name,
    List<Flow.Value> operands) {
  /** The author's calls of the methods that the test accepts, given their owner and name. */
  static Stream<Call> in(JavaClasses classes, BiPredicate<String, String> wanted) {
    return classes.stream()
        .filter(
            type ->
                type.getCodeUnitAccessesFromSelf().stream()
                    .anyMatch(
                        access ->
                            wanted.test(
                                access.getTargetOwner().getName().replace('.', '/'),
                                access.getName())))
        .filter(type -> ApiTypes.isOwn(type.reflect()))
        .flatMap(type -> in(type, wanted).stream());
  }

  /** Whether any operand has the mark. */
  boolean has(Flow.Mark mark) {
    return operands.stream().anyMatch(operand -> operand.marks.contains(mark));
  }

  /** The resource classes that an operand mentions. A method reference may lack the operand. */
  Set<Class<?>> kinds(int operand) {
    return operand < operands.size() ? operands.get(operand).classes : Set.of();
  }

  /** Whether the calling method also calls a method of one of these names. */
  boolean isBeside(Set<String> names) {
    return Stream.of(caller.instructions.toArray())
        .anyMatch(other -> other instanceof MethodInsnNode call && names.contains(call.name));
  }

  /** Who calls what. */
  String describe() {
    String method = author().map(JavaCodeUnit::getName).orElse(caller.name);
    return origin.getName() + "." + method + "() calls " + name + "()";
  }

  Violation violation(String text) {
    List<Annotation> exceptions =
        author()
            .flatMap(found -> found.tryGetAnnotationOfType(HygieneExempt.class))
            .<List<Annotation>>map(List::of)
            .orElse(List.of());
    return new Violation(
        describe() + " " + text, List.of(origin.reflect()), List.of(location), exceptions, null);
  }

  // ArchUnit knows in which method a lambda was written. Without line numbers, only the caller's
  // name tells one call from another; a lambda's is made from that of its method.
  private Optional<JavaCodeUnit> author() {
    return origin.getCodeUnitAccessesFromSelf().stream()
        .filter(
            access -> access.getLineNumber() == location.line() && access.getName().equals(name))
        .map(JavaCodeUnitAccess::getOrigin)
        .filter(
            unit ->
                location.line() > 0
                    || caller.name.startsWith("lambda$" + unit.getName() + "$")
                    || (caller.name + caller.desc).equals(unit.getName() + unit.getDescriptor()))
        .findFirst();
  }

  private static List<Call> in(JavaClass origin, BiPredicate<String, String> wanted) {
    ClassFile file = ClassFile.of(origin.reflect());
    String type = file.node().name;
    Signatures signatures = new Signatures(file.type().getClassLoader());
    List<Call> calls = new ArrayList<>();
    try {
      for (MethodNode method : file.node().methods) {
        Frame<BasicValue>[] frames =
            new Analyzer<>(new Flow(signatures, type, method)).analyze(type, method);
        for (int i = 0; i < frames.length; i++) {
          AbstractInsnNode instruction = method.instructions.get(i);
          if (frames[i] != null) {
            at(origin, method, file.locate(instruction), instruction, frames[i])
                .filter(call -> wanted.test(call.owner, call.name))
                .ifPresent(calls::add);
          }
        }
      }
    } catch (AnalyzerException e) {
      throw new IllegalStateException("Cannot read the bytecode of " + origin.getName(), e);
    }
    return calls;
  }

  private static Optional<Call> at(
      JavaClass origin,
      MethodNode caller,
      Location location,
      AbstractInsnNode instruction,
      Frame<BasicValue> frame) {
    if (instruction instanceof MethodInsnNode call) {
      int count =
          Type.getArgumentCount(call.desc) + (call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1);
      return Optional.of(
          new Call(origin, caller, location, call.owner, call.name, top(frame, count)));
    }
    if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      List<Flow.Value> captured = top(frame, Type.getArgumentCount(dynamic.desc));
      return Flow.referencedMethod(dynamic)
          .map(
              method ->
                  new Call(
                      origin, caller, location, method.getOwner(), method.getName(), captured));
    }
    return Optional.empty();
  }

  private static List<Flow.Value> top(Frame<BasicValue> frame, int count) {
    return IntStream.range(frame.getStackSize() - count, frame.getStackSize())
        .mapToObj(i -> Flow.Value.of(frame.getStack(i)))
        .toList();
  }
}
