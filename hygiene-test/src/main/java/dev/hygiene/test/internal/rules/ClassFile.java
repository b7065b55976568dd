package dev.hygiene.test.internal.rules;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The bytecode of a class, and the source lines that it records. */
record ClassFile(Class<?> type, ClassNode node) {
  static ClassFile of(Class<?> type) {
    ClassNode node = new ClassNode();
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      new ClassReader(in).accept(node, 0);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the bytecode of " + type.getName(), e);
    }
    return new ClassFile(type, node);
  }

  /** The methods and constructors, without synthetic ones such as bridges and lambda bodies. */
  Stream<MethodNode> methods() {
    return node.methods.stream().filter(method -> (method.access & Opcodes.ACC_SYNTHETIC) == 0);
  }

  Location locate(AbstractInsnNode instruction) {
    for (var earlier = instruction; earlier != null; earlier = earlier.getPrevious()) {
      if (earlier instanceof LineNumberNode number) {
        return at(number.line);
      }
    }
    return at(0);
  }

  Location locate(MethodNode method) {
    return firstLineOf(Stream.of(method));
  }

  /** The first line with code, which is the declaration if the constructor is implicit. */
  Location firstLine() {
    return firstLineOf(methods());
  }

  private Location firstLineOf(Stream<MethodNode> methods) {
    return at(
        methods
            .flatMap(method -> Stream.of(method.instructions.toArray()))
            .mapToInt(instruction -> instruction instanceof LineNumberNode number ? number.line : 0)
            .filter(line -> line > 0)
            .min()
            .orElse(0));
  }

  private Location at(int line) {
    String file = requireNonNullElseGet(node.sourceFile, () -> outermost(type) + ".java");
    return new Location(type.getPackageName(), file, line);
  }

  private static String outermost(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return outer == null ? type.getSimpleName() : outermost(outer);
  }
}
