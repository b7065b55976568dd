package dev.hygiene.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.lang.constant.ClassDesc;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Caffeine has a class for each combination of options, and loads it by name. This finds every
 * cache in the library's bytecode, builds one with the same options, and watches what gets loaded.
 */
class NativeCachesTest {
  private static final String CAFFEINE = Type.getInternalName(Caffeine.class);
  private static final Set<Integer> PUTS_ASIDE =
      Set.of(Opcodes.ASTORE, Opcodes.POP, Opcodes.ARETURN, Opcodes.PUTFIELD, Opcodes.PUTSTATIC);
  private static final Map<Class<?>, Object> ARGUMENTS =
      Map.ofEntries(
          Map.entry(int.class, 1),
          Map.entry(long.class, 1L),
          Map.entry(Duration.class, Duration.ofDays(1)),
          Map.entry(TimeUnit.class, TimeUnit.DAYS));

  /** The calls from {@code newBuilder} to {@code build}. */
  private record Recipe(String where, List<MethodInsnNode> calls) {}

  @ParameterizedTest
  @EnumSource
  void everyClassThatACacheLoadsByReflectionIsRegistered(NativeModule module) throws Exception {
    Map<String, String> missing = new TreeMap<>();
    for (Recipe recipe : recipes(module)) {
      reflectedBy(recipe).forEach(name -> missing.putIfAbsent(name, recipe.where()));
    }
    module.reflectionOnClassPath().stream()
        .filter(entry -> entry.allDeclaredConstructors() && entry.allDeclaredFields())
        .forEach(entry -> missing.remove(entry.name()));

    assertThat(missing)
        .withFailMessage(
            "For the caches in %s, add to %s:%n%s",
            Set.copyOf(missing.values()),
            module.path("reflect-config.json"),
            String.join(",\n", missing.keySet().stream().map(NativeCachesTest::entry).toList()))
        .isEmpty();
  }

  @Test
  void theSearchFindsTheClassesOfABoundedCache() throws Exception {
    Recipe memories =
        recipes(NativeModule.CORE).stream()
            .filter(recipe -> recipe.where().endsWith("/Memories"))
            .findFirst()
            .orElseThrow();

    assertThat(reflectedBy(memories))
        .map(name -> name.substring(name.lastIndexOf('.') + 1))
        .contains("SSMS", "PSMS", "BLCHeader$DrainStatusRef")
        .doesNotContain("Caffeine");
  }

  private static String entry(String name) {
    return "  {\"name\": \"%s\", \"allDeclaredConstructors\": true, \"allDeclaredFields\": true}"
        .formatted(name);
  }

  private static List<Recipe> recipes(NativeModule module) throws IOException {
    List<Recipe> recipes = new ArrayList<>();
    for (ClassNode type : module.classes()) {
      for (MethodNode method : type.methods) {
        List<MethodInsnNode> calls = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof MethodInsnNode call && call.owner.equals(CAFFEINE)) {
            calls.add(call);
            if (call.name.startsWith("build")) {
              recipes.add(new Recipe(type.name, List.copyOf(calls)));
              calls.clear();
            } else {
              assertThat(call.getNext().getOpcode())
                  .withFailMessage("%s must build its cache in one expression.", type.name)
                  .isNotIn(PUTS_ASIDE);
            }
          }
        }
      }
    }
    return recipes;
  }

  /** The generated classes that a cache loads, and those whose fields it reaches by a handle. */
  private static Set<String> reflectedBy(Recipe recipe) throws Exception {
    try (var caffeine = new WatchedCaffeine()) {
      Object built = null;
      for (MethodInsnNode call : recipe.calls()) {
        built = replay(call, built, caffeine);
      }
      use(built, caffeine.loadClass(Cache.class.getName()));

      Set<String> names = new TreeSet<>();
      for (Class<?> type : caffeine.loaded) {
        if (type.getSimpleName().matches("[A-Z]+")) {
          names.add(type.getName());
        }
        for (Field field : type.getDeclaredFields()) {
          if (field.getType() == VarHandle.class && Modifier.isStatic(field.getModifiers())) {
            field.setAccessible(true);
            var handle = ((VarHandle) field.get(null)).describeConstable().orElseThrow();
            var owner = (ClassDesc) handle.bootstrapArgs()[0];
            if (!owner.isArray()) {
              names.add(Type.getType(owner.descriptorString()).getClassName());
            }
          }
        }
      }
      return names;
    }
  }

  private static Object replay(MethodInsnNode call, Object builder, ClassLoader caffeine)
      throws ReflectiveOperationException {
    Method method =
        Stream.of(caffeine.loadClass(Caffeine.class.getName()).getMethods())
            .filter(each -> each.getName().equals(call.name))
            .filter(each -> Type.getMethodDescriptor(each).equals(call.desc))
            .findFirst()
            .orElseThrow();
    return method.invoke(
        builder, Stream.of(method.getParameterTypes()).map(NativeCachesTest::any).toArray());
  }

  private static Object any(Class<?> type) {
    return type.isInterface()
        ? Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> ARGUMENTS.get(method.getReturnType()))
        : ARGUMENTS.get(type);
  }

  // Some buffers are made only at the first read after a write.
  private static void use(Object cache, Class<?> type) throws ReflectiveOperationException {
    type.getMethod("put", Object.class, Object.class).invoke(cache, "key", "value");
    type.getMethod("cleanUp").invoke(cache);
    type.getMethod("getIfPresent", Object.class).invoke(cache, "key");
  }

  /** A fresh copy of Caffeine that lists the classes which it loads. */
  private static final class WatchedCaffeine extends URLClassLoader {
    private final List<Class<?>> loaded = new CopyOnWriteArrayList<>();

    WatchedCaffeine() {
      super(new URL[] {Jars.of(Caffeine.class)}, getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      Class<?> type = super.findClass(name);
      loaded.add(type);
      return type;
    }
  }
}
