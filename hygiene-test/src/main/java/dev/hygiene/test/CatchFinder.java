package dev.hygiene.test;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedFrame;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Tells an exception that ends a reconcile from one that the code expects. It has only the stack at
 * the exception's creation, and looks in the class files for the catch block that takes it.
 *
 * <p>For example, {@code Integer.parseInt} throws inside a reconciler. If that has a {@code catch
 * (NumberFormatException e)}, the exception is {@link Fate#HANDLED}. Otherwise it leaves the
 * reconciler, and ends in the {@code catch (Exception e)} of a framework or of a work queue.
 */
final class CatchFinder {
  /** What becomes of an exception. */
  enum Fate {
    /** It is never thrown, a catch block for its type takes it, or it stays within a library. */
    HANDLED,

    /** It ends a reconcile, which the Java Operator SDK or the operator's own queue may retry. */
    MAY_BE_RETRIED,

    /** It ends an informer's handler, a task or a thread, which nothing repeats. */
    DROPPED
  }

  /** How a path through a catch block ends. */
  private enum Exit {
    RETHROWS,
    THROWS_ANOTHER,
    CARRIES_ON
  }

  private record CatchBlock(String type, Set<Exit> exits) {}

  private static final Set<String> CATCH_ALL =
      Set.of("java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException");

  /** The packages whose catch blocks take what reconcilers and event handlers throw. */
  private static final Map<String, Fate> DISPATCHERS =
      Map.of(
          "io.javaoperatorsdk.operator.processing.", Fate.MAY_BE_RETRIED,
          "io.fabric8.kubernetes.client.informers.impl.cache.", Fate.DROPPED);

  private static final int CLASS_VERSION_OFFSET = 7;

  private final ClassLoader loader;
  private final Map<String, List<MethodNode>> methodsByClass = new HashMap<>();

  CatchFinder(ClassLoader loader) {
    this.loader = loader;
  }

  /** The fate of an exception of this class, which was created with this stack. */
  Fate fateOf(String exception, String message, List<RecordedFrame> stack) {
    Set<String> types = typesOf(exception);
    List<RecordedFrame> callers =
        stack.stream()
            .dropWhile(frame -> types.contains(classOf(frame)) || isRecorder(frame))
            .toList();
    // The JVM itself catches a ClassNotFoundException, where no class file shows it.
    if (exception.equals(ClassNotFoundException.class.getName()) || !isThrown(exception, callers)) {
      return Fate.HANDLED;
    }
    boolean leftOwnCode = false;
    for (RecordedFrame frame : callers) {
      // fabric8 turns some answers into a null or a retry, and passes all others on.
      boolean passedOn =
          classOf(frame).startsWith("io.fabric8.") && !message.matches("(?s).*code=40[49].*");
      Optional<CatchBlock> block =
          catchBlocksAt(frame)
              .filter(one -> types.contains(one.type()))
              .filter(one -> !one.exits().equals(Set.of(Exit.RETHROWS)))
              .filter(one -> !(passedOn && one.exits().contains(Exit.RETHROWS)))
              .findFirst();
      if (block.isPresent()) {
        return fateIn(block.get(), frame, leftOwnCode);
      }
      leftOwnCode |= isOwnCode(frame);
    }
    return leftOwnCode ? Fate.DROPPED : Fate.HANDLED;
  }

  /** A project's own classes are in a folder while its tests run. Libraries and the JDK are not. */
  boolean isOwnCode(RecordedFrame frame) {
    URL file = fileOf(classOf(frame));
    return file != null && !Set.of("jar", "jrt").contains(file.getProtocol());
  }

  static String classOf(RecordedFrame frame) {
    return frame.getMethod().getType().getName();
  }

  private static boolean isRecorder(RecordedFrame frame) {
    return classOf(frame).endsWith(".ThrowableTracer");
  }

  /**
   * False for an exception that is only passed around, as to complete a future. It counts as thrown
   * if the line that asks for it has a {@code throw}, or if no line does, since then the JVM has.
   */
  private boolean isThrown(String exception, List<RecordedFrame> callers) {
    Optional<RecordedFrame> first =
        callers.stream().filter(frame -> !returnsException(frame)).findFirst();
    List<AbstractInsnNode> line = first.map(this::instructionsAt).orElse(List.of());
    boolean askedFor =
        first.isEmpty()
            || returnsException(callers.get(0))
            || line.stream()
                .anyMatch(
                    instruction ->
                        instruction instanceof MethodInsnNode call
                            && call.owner.replace('/', '.').equals(exception));
    return !askedFor || line.stream().anyMatch(next -> next.getOpcode() == Opcodes.ATHROW);
  }

  /** Whether the method makes an exception for its caller, as a lambda of orElseThrow does. */
  private boolean returnsException(RecordedFrame frame) {
    return frame.getMethod().getDescriptor().matches(".*\\)L.*(Exception|Error|Throwable);")
        || methodOf(frame).isEmpty();
  }

  /** An exception that a catch block throws in place of the first is judged by itself. */
  private Fate fateIn(CatchBlock block, RecordedFrame catcher, boolean leftOwnCode) {
    if (!CATCH_ALL.contains(block.type())) {
      return Fate.HANDLED;
    }
    Fate swallowed = isOwnCode(catcher) ? Fate.MAY_BE_RETRIED : Fate.DROPPED;
    Fate otherwise =
        leftOwnCode && block.exits().contains(Exit.CARRIES_ON) ? swallowed : Fate.HANDLED;
    return DISPATCHERS.entrySet().stream()
        .filter(dispatcher -> classOf(catcher).startsWith(dispatcher.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(otherwise);
  }

  /** The catch blocks around the frame's line, innermost first. */
  private Stream<CatchBlock> catchBlocksAt(RecordedFrame frame) {
    List<AbstractInsnNode> line = instructionsAt(frame);
    return methodOf(frame).stream()
        .flatMap(
            method ->
                method.tryCatchBlocks.stream()
                    .filter(block -> block.type != null && covers(method, block, line))
                    .map(
                        block ->
                            new CatchBlock(block.type.replace('/', '.'), exitsOf(method, block))));
  }

  private static boolean covers(
      MethodNode method, TryCatchBlockNode block, List<AbstractInsnNode> line) {
    int start = method.instructions.indexOf(block.start);
    int end = method.instructions.indexOf(block.end);
    return line.stream().map(method.instructions::indexOf).anyMatch(i -> start < i && i < end);
  }

  /** Follows each path through a catch block. A jump back, as in a worker's loop, carries on. */
  private static Set<Exit> exitsOf(MethodNode method, TryCatchBlockNode block) {
    Set<Exit> exits = EnumSet.noneOf(Exit.class);
    Set<AbstractInsnNode> seen = new HashSet<>();
    Deque<AbstractInsnNode> open = new ArrayDeque<>(List.of(block.handler));
    int start = method.instructions.indexOf(block.handler);
    int caught = -1;
    while (!open.isEmpty()) {
      AbstractInsnNode next = open.pop();
      int opcode = next.getOpcode();
      if (caught < 0 && next instanceof VarInsnNode store && opcode == Opcodes.ASTORE) {
        caught = store.var;
      }
      if (opcode == Opcodes.ATHROW) {
        boolean same = next.getPrevious() instanceof VarInsnNode load && load.var == caught;
        exits.add(same ? Exit.RETHROWS : Exit.THROWS_ANOTHER);
      } else if ((opcode >= Opcodes.TABLESWITCH && opcode <= Opcodes.RETURN)
          || method.instructions.indexOf(next) < start) {
        exits.add(Exit.CARRIES_ON);
      } else if (seen.add(next)) {
        if (next instanceof JumpInsnNode jump) {
          open.push(jump.label);
        }
        if (opcode != Opcodes.GOTO) {
          open.push(next.getNext());
        }
      }
    }
    return exits;
  }

  /** The instructions of the frame's line; all of its method's, if that has no line numbers. */
  private List<AbstractInsnNode> instructionsAt(RecordedFrame frame) {
    List<AbstractInsnNode> found = new ArrayList<>();
    int line = -1;
    for (MethodNode method : methodOf(frame).stream().toList()) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof LineNumberNode number) {
          line = number.line;
        } else if (instruction.getOpcode() >= 0 && (line < 0 || line == frame.getLineNumber())) {
          found.add(instruction);
        }
      }
    }
    return found;
  }

  /** The names of the class and of its superclasses. */
  private Set<String> typesOf(String exception) {
    Set<String> types = new HashSet<>(Set.of(exception));
    try {
      for (Class<?> type = Class.forName(exception, false, loader);
          type != null;
          type = type.getSuperclass()) {
        types.add(type.getName());
      }
    } catch (ClassNotFoundException ofAnotherLoader) {
      types.addAll(CATCH_ALL);
    }
    return types;
  }

  /** Empty for generated code, such as the class of a lambda. */
  private Optional<MethodNode> methodOf(RecordedFrame frame) {
    return methodsByClass.computeIfAbsent(classOf(frame), this::methodsOf).stream()
        .filter(method -> method.name.equals(frame.getMethod().getName()))
        .filter(method -> method.desc.equals(frame.getMethod().getDescriptor()))
        .findFirst();
  }

  private List<MethodNode> methodsOf(String className) {
    URL file = fileOf(className);
    if (file == null) {
      return List.of();
    }
    try (InputStream in = file.openStream()) {
      byte[] bytes = in.readAllBytes();
      // ASM refuses the classes of a JDK that is newer than itself, although it can read them.
      bytes[CLASS_VERSION_OFFSET] = Opcodes.V17;
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
      return node.methods;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable URL fileOf(String className) {
    return loader.getResource(className.replace('.', '/') + ".class");
  }
}
