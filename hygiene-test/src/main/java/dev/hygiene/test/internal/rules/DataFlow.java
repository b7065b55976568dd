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
 * A data-flow analysis of one method, run by ASM's {@code Analyzer}. It tells the rules which kind
 * of resource a call acts on, and how the fabric8 operation was configured.
 *
 * <p>After erasure, {@code client.resource(x).update()} is the same bytecode for every {@code x}.
 * So each reference is modelled as a {@link Value} with the resource classes in its generic type,
 * and a set of {@link Mark}s. Where branches join, the values are united. Calls are not followed
 * into other methods.
 *
 * <p>For example, in {@code client.resource(tunnel).fieldManager("ours").serverSideApply()}:
 *
 * <ol>
 *   <li>The parameter {@code tunnel} has the class {@code Tunnel}, from the method's signature.
 *   <li>{@code resource} returns a type that shares a type variable with its parameter, so the
 *       result has that class too. As a new operation, it is marked {@link Mark#NO_MANAGER}.
 *   <li>{@code fieldManager} removes the mark, so the apply is not reported.
 * </ol>
 */
final class DataFlow extends BasicInterpreter {
  static final String CLIENT = "io/fabric8/kubernetes/client/";

  /** A fact about a value that holds on at least one path to the current instruction. */
  enum Mark {
    /** An operation on which no field manager has been set. */
    NO_MANAGER,
    /** An operation on a subresource. */
    SUBRESOURCE,
    /** An operation that is on a subresource on some paths only. */
    MAYBE_NOT_SUBRESOURCE,

    /** The string {@code "fabric8"}, which is the default field manager. */
    DEFAULT_MANAGER_NAME,
    /** The patch type of a server-side apply, or a context made with it. */
    APPLY,
    /** A reference to a method that writes a whole object. */
    REPLACE_METHOD_REFERENCE
  }

  /** An object reference: the resource classes that its type mentions, and its marks. */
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

  DataFlow(Signatures signatures, String owner, MethodNode method) {
    super(Opcodes.ASM9);
    this.signatures = signatures;
    Optional<java.lang.reflect.Type[]> generic =
        signatures.method(owner, method.name, method.desc).map(Method::getGenericParameterTypes);
    Type[] erased = Type.getArgumentTypes(method.desc);
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (int i = 0; i < erased.length; i++) {
      parameters.put(slot, valueOfType(erased[i], generic.isPresent() ? generic.get()[i] : null));
      slot += erased[i].getSize();
    }
  }

  @Override
  public @Nullable BasicValue newValue(@Nullable Type type) {
    BasicValue value = super.newValue(type);
    return type != null && value != null && value.isReference() ? valueOfType(type, null) : value;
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
        return valueOfType(literal, null);
      }
      return constant.cst.equals("fabric8")
          ? Value.of(value).with(Mark.DEFAULT_MANAGER_NAME)
          : value;
    }
    if (instruction instanceof FieldInsnNode field && value instanceof Value) {
      boolean apply = field.owner.startsWith(CLIENT) && field.name.equals("SERVER_SIDE_APPLY");
      return apply ? valueOfField(field).with(Mark.APPLY) : valueOfField(field);
    }
    return value;
  }

  @Override
  public @Nullable BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand)
      throws AnalyzerException {
    BasicValue value = super.unaryOperation(instruction, operand);
    if (value instanceof Value cast && instruction.getOpcode() == Opcodes.CHECKCAST) {
      // A cast to a concrete resource class decides the kind. A cast to Resource or HasMetadata
      // does not, so the value keeps its classes.
      Value from = Value.of(operand);
      return cast.classes.stream().anyMatch(Signatures::isKind)
          ? cast
          : new Value(from.classes, union(from.marks, cast.marks));
    }
    return value instanceof Value && instruction instanceof FieldInsnNode field
        ? valueOfField(field)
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
      return resultOf(call, operands.stream().map(Value::of).toList());
    }
    return referencedMethod(instruction)
            .filter(method -> CallChecks.replaces(method.getOwner(), method.getName()))
            .isPresent()
        ? result.with(Mark.REPLACE_METHOD_REFERENCE)
        : result;
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    if (first instanceof Value one && second instanceof Value other) {
      Value merged =
          new Value(mergeClasses(one.classes, other.classes), union(one.marks, other.marks));
      boolean agree =
          one.marks.contains(Mark.SUBRESOURCE) == other.marks.contains(Mark.SUBRESOURCE);
      return agree ? merged : merged.with(Mark.MAYBE_NOT_SUBRESOURCE);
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

  private Value resultOf(MethodInsnNode call, List<Value> operands) {
    Optional<Method> method = signatures.method(call.owner, call.name, call.desc);
    Value result =
        valueOfType(
            Type.getReturnType(call.desc), method.map(Method::getGenericReturnType).orElse(null));
    int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    List<Set<Class<?>>> sources = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      if (method.isPresent() && Signatures.sharesTypeVariable(method.get(), i - receivers)) {
        sources.add(operands.get(i).classes);
      }
    }
    Set<Mark> marks = new HashSet<>(result.marks);
    if (call.owner.startsWith(CLIENT + "dsl/")) {
      // A chained call keeps the marks of its receiver, and takes none from its arguments. A
      // PatchContext does take them, since the patch type is an argument.
      boolean isPatchContext = call.owner.contains("/PatchContext");
      operands.stream()
          .limit(isPatchContext ? operands.size() : receivers)
          .forEach(operand -> marks.addAll(operand.marks));
      if (call.name.equals("subresource") || call.name.equals("status")) {
        marks.add(Mark.SUBRESOURCE);
      }
      if (call.name.equals("fieldManager")
          && !operands.get(1).marks.contains(Mark.DEFAULT_MANAGER_NAME)) {
        marks.remove(Mark.NO_MANAGER);
      }
    }
    Set<Class<?>> passedOn = sources.stream().reduce(DataFlow::mergeClasses).orElse(Set.of());
    return new Value(union(result.classes, passedOn), marks);
  }

  private Value valueOfField(FieldInsnNode field) {
    return valueOfType(
        Type.getType(field.desc), signatures.fieldType(field.owner, field.name).orElse(null));
  }

  // fieldManager() returns a ServerSideApplicable, so an operation of any other DSL type cannot
  // have a field manager yet.
  private Value valueOfType(Type erased, java.lang.reflect.@Nullable Type generic) {
    Set<Class<?>> classes =
        generic == null ? signatures.resourceClasses(erased) : Signatures.resourceClasses(generic);
    String name = erased.getInternalName();
    boolean lacksManager =
        name.startsWith(CLIENT + "dsl/") && !name.endsWith("/ServerSideApplicable");
    return new Value(classes, lacksManager ? Set.of(Mark.NO_MANAGER) : Set.of());
  }

  // An empty set means an unknown kind. If only one side is unknown, the result may be of any kind,
  // which HasMetadata stands for.
  private static Set<Class<?>> mergeClasses(Set<Class<?>> first, Set<Class<?>> second) {
    Set<Class<?>> both = union(first, second);
    return first.isEmpty() == second.isEmpty() ? both : union(both, Set.of(HasMetadata.class));
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
  }
}
