package dev.hygiene.test.internal.rules;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/**
 * Follows values through one method. Erasure leaves {@code client.resource(x).update()} the same
 * call for every x, so each value carries the classes that its generic type mentions.
 */
final class Flow extends BasicInterpreter {
  static final String CLIENT = "io/fabric8/kubernetes/client/";

  /** What is known of a value on at least one path to a place. */
  enum Mark {
    /** An operation that has no field manager of its own. */
    NO_MANAGER,
    /** An operation on a subresource. */
    SUBRESOURCE,
    /** An operation that is on a subresource on some paths only. */
    MAYBE_WHOLE,
    /** The text of fabric8's default manager name. */
    DEFAULT_NAME,
    /** The patch type of a server-side apply, or a context made with it. */
    APPLY,
    /** A reference to a method that writes a whole object. */
    REPLACER
  }

  /** A reference. */
  static final class Value extends BasicValue {
    final Set<Class<?>> classes;
    final Set<Mark> marks;

    Value(Set<Class<?>> classes, Set<Mark> marks) {
      super(BasicValue.REFERENCE_VALUE.getType());
      this.classes = classes;
      this.marks = marks;
    }

    static Value of(@Nullable BasicValue value) {
      return value instanceof Value known ? known : new Value(Set.of(), Set.of());
    }

    Value with(Mark mark) {
      return new Value(classes, union(marks, Set.of(mark)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value value
          && classes.equals(value.classes)
          && marks.equals(value.marks);
    }

    @Override
    public int hashCode() {
      return Objects.hash(classes, marks);
    }
  }

  private final Signatures signatures;
  private final Map<Integer, Value> parameters = new HashMap<>();

  Flow(Signatures signatures, String owner, MethodNode method) {
    super(Opcodes.ASM9);
    this.signatures = signatures;
    Optional<java.lang.reflect.Type[]> generic =
        signatures.method(owner, method.name, method.desc).map(Method::getGenericParameterTypes);
    Type[] erased = Type.getArgumentTypes(method.desc);
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (int i = 0; i < erased.length; i++) {
      parameters.put(slot, declared(erased[i], generic.isPresent() ? generic.get()[i] : null));
      slot += erased[i].getSize();
    }
  }

  @Override
  public @Nullable BasicValue newValue(@Nullable Type type) {
    BasicValue value = super.newValue(type);
    return type != null && value != null && value.isReference() ? declared(type, null) : value;
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    BasicValue value = super.newParameterValue(isInstanceMethod, local, type);
    return value instanceof Value known ? parameters.getOrDefault(local, known) : value;
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    BasicValue value = super.newOperation(instruction);
    if (instruction instanceof LdcInsnNode constant) {
      if (constant.cst instanceof Type literal && literal.getSort() == Type.OBJECT) {
        return declared(literal, null);
      }
      return constant.cst.equals("fabric8") ? Value.of(value).with(Mark.DEFAULT_NAME) : value;
    }
    if (instruction instanceof FieldInsnNode field && value instanceof Value) {
      boolean apply = field.owner.startsWith(CLIENT) && field.name.equals("SERVER_SIDE_APPLY");
      return apply ? read(field).with(Mark.APPLY) : read(field);
    }
    return value;
  }

  @Override
  public @Nullable BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand)
      throws AnalyzerException {
    BasicValue value = super.unaryOperation(instruction, operand);
    if (value instanceof Value cast && instruction.getOpcode() == Opcodes.CHECKCAST) {
      // A cast to a resource class says all; one to Resource or HasMetadata names no kind.
      Value from = Value.of(operand);
      return cast.classes.stream().anyMatch(Signatures::isKind)
          ? cast
          : new Value(from.classes, union(from.marks, cast.marks));
    }
    return value instanceof Value && instruction instanceof FieldInsnNode field
        ? read(field)
        : value;
  }

  @Override
  public @Nullable BasicValue binaryOperation(
      AbstractInsnNode instruction, BasicValue first, BasicValue second) throws AnalyzerException {
    return instruction.getOpcode() == Opcodes.AALOAD
        ? Value.of(first)
        : super.binaryOperation(instruction, first, second);
  }

  @Override
  public @Nullable BasicValue naryOperation(
      AbstractInsnNode instruction, List<? extends BasicValue> operands) throws AnalyzerException {
    BasicValue value = super.naryOperation(instruction, operands);
    if (!(value instanceof Value result)) {
      return value;
    }
    if (instruction instanceof MethodInsnNode call) {
      return returned(call, operands.stream().map(Value::of).toList());
    }
    return referencedMethod(instruction)
            .filter(method -> CallChecks.replaces(method.getOwner(), method.getName()))
            .isPresent()
        ? result.with(Mark.REPLACER)
        : result;
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    if (first instanceof Value one && second instanceof Value other) {
      Value mix = new Value(either(one.classes, other.classes), union(one.marks, other.marks));
      boolean agree =
          one.marks.contains(Mark.SUBRESOURCE) == other.marks.contains(Mark.SUBRESOURCE);
      return agree ? mix : mix.with(Mark.MAYBE_WHOLE);
    }
    return super.merge(first, second);
  }

  /** The method behind a method reference or lambda. */
  static Optional<Handle> referencedMethod(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode dynamic
        ? Stream.of(dynamic.bsmArgs)
            .filter(Handle.class::isInstance)
            .map(Handle.class::cast)
            .findFirst()
        : Optional.empty();
  }

  private Value returned(MethodInsnNode call, List<Value> operands) {
    Optional<Method> method = signatures.method(call.owner, call.name, call.desc);
    Value result =
        declared(
            Type.getReturnType(call.desc), method.map(Method::getGenericReturnType).orElse(null));
    int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    List<Set<Class<?>>> sources = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      if (method.isPresent() && Signatures.passesOn(method.get(), i - receivers)) {
        sources.add(operands.get(i).classes);
      }
    }
    Set<Mark> marks = new HashSet<>(result.marks);
    if (call.owner.startsWith(CLIENT + "dsl/")) {
      // An operation keeps its marks, and takes none from the object that it is given.
      boolean context = call.owner.contains("/PatchContext");
      operands.stream()
          .limit(context ? operands.size() : receivers)
          .forEach(operand -> marks.addAll(operand.marks));
      if (call.name.equals("subresource") || call.name.equals("status")) {
        marks.add(Mark.SUBRESOURCE);
      }
      if (call.name.equals("fieldManager") && !operands.get(1).marks.contains(Mark.DEFAULT_NAME)) {
        marks.remove(Mark.NO_MANAGER);
      }
    }
    Set<Class<?>> passedOn = sources.stream().reduce(Flow::either).orElse(Set.of());
    return new Value(union(result.classes, passedOn), marks);
  }

  private Value read(FieldInsnNode field) {
    return declared(
        Type.getType(field.desc), signatures.fieldType(field.owner, field.name).orElse(null));
  }

  // fieldManager() returns a ServerSideApplicable, so any narrower operation has not been named.
  private Value declared(Type erased, java.lang.reflect.@Nullable Type generic) {
    Set<Class<?>> classes =
        generic == null ? signatures.mentioned(erased) : Signatures.mentioned(generic);
    String name = erased.getInternalName();
    boolean unnamed = name.startsWith(CLIENT + "dsl/") && !name.endsWith("/ServerSideApplicable");
    return new Value(classes, unnamed ? Set.of(Mark.NO_MANAGER) : Set.of());
  }

  // If one of two values is of an unknown kind, their mix may be of any.
  private static Set<Class<?>> either(Set<Class<?>> first, Set<Class<?>> second) {
    Set<Class<?>> both = union(first, second);
    return first.isEmpty() == second.isEmpty() ? both : union(both, Set.of(HasMetadata.class));
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
  }
}
