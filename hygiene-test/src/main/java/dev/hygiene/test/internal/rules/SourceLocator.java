package dev.hygiene.test.internal.rules;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds source lines for the members of API types. A class file records no line for a field, so
 * this looks for code that sets or reads it.
 */
final class SourceLocator {
  private final Map<Class<?>, ClassFile> files = new HashMap<>();

  /**
   * The lines of the class and its supertypes that deal with the property, the most useful first:
   * {@code initSpec()}, an initialiser, the getter, and the first line of the class.
   */
  List<Location> locate(Class<?> type, Property property) {
    Method getter = property.getter();
    Field field = property.field();
    boolean isSpec = property.isTopLevel() && property.name().equals("spec");
    return Stream.of(
            search(type, file -> isSpec ? methodsNamed(file, "initSpec") : Stream.of()),
            search(type, file -> field == null ? Stream.of() : initialisers(file, field)),
            search(
                type,
                file -> methodsNamed(file, getter == null ? property.name() : getter.getName())),
            Stream.of(file(property.declaringClass()).firstLine(), file(type).firstLine()))
        .flatMap(lines -> lines)
        .toList();
  }

  List<Location> locate(Method getter) {
    return methodsNamed(file(getter.getDeclaringClass()), getter.getName()).toList();
  }

  private Stream<Location> search(Class<?> type, Function<ClassFile, Stream<Location>> lines) {
    return ApiTypes.hierarchy(type).stream()
        .filter(ApiTypes::isOperatorClass)
        .map(this::file)
        .flatMap(lines)
        .filter(location -> location.line() > 0);
  }

  private ClassFile file(Class<?> type) {
    return files.computeIfAbsent(type, ClassFile::of);
  }

  private static Stream<Location> methodsNamed(ClassFile file, String name) {
    return file.methods()
        .filter(method -> method.name.equals(name) && method.desc.startsWith("()"))
        .map(file::locate);
  }

  // The compiler copies a field's initialiser into the constructors, with the field's line.
  private static Stream<Location> initialisers(ClassFile file, Field field) {
    return file.methods()
        .filter(method -> method.name.equals("<init>"))
        .flatMap(
            constructor ->
                Stream.of(constructor.instructions.toArray())
                    .filter(instruction -> setsField(instruction, field, file.type()))
                    .flatMap(assignment -> defaultAssignments(assignment, constructor)))
        .map(file::locate);
  }

  private static boolean setsField(AbstractInsnNode instruction, Field field, Class<?> type) {
    if (instruction instanceof FieldInsnNode access) {
      return access.getOpcode() == Opcodes.PUTFIELD
          && access.name.equals(field.getName())
          && isInHierarchy(type, access.owner);
    }
    return instruction instanceof MethodInsnNode call
        && call.name.equalsIgnoreCase("set" + field.getName())
        && isInHierarchy(type, call.owner);
  }

  private static boolean isInHierarchy(Class<?> type, String owner) {
    return ApiTypes.hierarchy(type).stream()
        .anyMatch(level -> level.getName().equals(owner.replace('/', '.')));
  }

  // Storing a constructor parameter in the field sets no default. Assigning to that parameter does,
  // as in a record's compact constructor, so those assignments are returned instead.
  private static Stream<AbstractInsnNode> defaultAssignments(
      AbstractInsnNode assignment, MethodNode constructor) {
    if (assignment.getPrevious() instanceof VarInsnNode load) {
      return Stream.of(constructor.instructions.toArray())
          .filter(
              instruction ->
                  instruction instanceof VarInsnNode store
                      && store.var == load.var
                      && store.getOpcode() >= Opcodes.ISTORE);
    }
    return Stream.of(assignment);
  }
}
