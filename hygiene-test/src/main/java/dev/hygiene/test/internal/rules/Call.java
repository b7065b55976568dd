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
 * A method call or a method reference in the operator's bytecode.
 *
 * @param origin the class that contains it
 * @param caller the compiled method that contains it, which may be a lambda's body
 * @param owner the called method's class, with slashes between the parts of its name
 * @param name the called method's name
 * @param operands the receiver, if there is one, and then the arguments
 */
record Call(
    JavaClass origin,
    MethodNode caller,
    Location location,
    String owner,
    String name,
    List<DataFlow.Value> operands) {
  /**
   * The calls in the operator's own classes to methods that the predicate accepts by owner and
   * name.
   */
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
        .filter(type -> ApiTypes.isOperatorClass(type.reflect()))
        .flatMap(type -> in(type, wanted).stream());
  }

  /** Whether any operand has the mark. */
  boolean has(DataFlow.Mark mark) {
    return operands.stream().anyMatch(operand -> operand.marks.contains(mark));
  }

  /**
   * The resource classes in an operand's type. Empty if there is no such operand, since a method
   * reference has only those that it captures.
   */
  Set<Class<?>> kinds(int operand) {
    return operand < operands.size() ? operands.get(operand).classes : Set.of();
  }

  /** Whether the calling method also calls a method of one of these names. */
  boolean callerAlsoCalls(Set<String> names) {
    return Stream.of(caller.instructions.toArray())
        .anyMatch(other -> other instanceof MethodInsnNode call && names.contains(call.name));
  }

  /** Such as {@code acme.Operator.reconcile() calls update()}. */
  String describe() {
    String method = sourceMethod().map(JavaCodeUnit::getName).orElse(caller.name);
    return origin.getName() + "." + method + "() calls " + name + "()";
  }

  Violation violation(String text) {
    List<Annotation> exemptions =
        sourceMethod()
            .flatMap(found -> found.tryGetAnnotationOfType(HygieneExempt.class))
            .<List<Annotation>>map(List::of)
            .orElse(List.of());
    return new Violation(
        describe() + " " + text, List.of(origin.reflect()), List.of(location), exemptions, null);
  }

  /**
   * The method in whose source code the call is written; for a lambda, the method around it.
   *
   * <p>ArchUnit knows that method, and its record of the call is found by line number. Without line
   * numbers, the compiled method's name is used: a lambda in {@code run} is called {@code
   * lambda$run$0}.
   */
  private Optional<JavaCodeUnit> sourceMethod() {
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
            new Analyzer<>(new DataFlow(signatures, type, method)).analyze(type, method);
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
          new Call(origin, caller, location, call.owner, call.name, topOfStack(frame, count)));
    }
    if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      List<DataFlow.Value> captured = topOfStack(frame, Type.getArgumentCount(dynamic.desc));
      return DataFlow.referencedMethod(dynamic)
          .map(
              method ->
                  new Call(
                      origin, caller, location, method.getOwner(), method.getName(), captured));
    }
    return Optional.empty();
  }

  private static List<DataFlow.Value> topOfStack(Frame<BasicValue> frame, int count) {
    return IntStream.range(frame.getStackSize() - count, frame.getStackSize())
        .mapToObj(i -> DataFlow.Value.of(frame.getStack(i)))
        .toList();
  }
}
