package dev.hygiene.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.project.NativeModule.Entry;
import dev.hygiene.project.NativeModule.Member;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.jandex.Index;
import org.jboss.jandex.MethodInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Holds the metadata for native images to the bytecode, since no test builds such an image. */
class NativeMetadataTest {
  private static final List<String> JACKSONS =
      List.of("com.fasterxml.jackson.databind.", "tools.jackson.databind.");
  private static final Set<String> ONLY_IN_JACKSON_3 = Set.of("rebuild", "build");

  /** The methods that find a member by its name. */
  private static final String LOOKUP =
      "java/lang/Class\\.get(Declared)?(Method|Field)|.*/Reflection\\.element";

  private static final String JACKSON_LOOKUP = ".*/Jackson\\.(ask|method)";

  @ParameterizedTest
  @EnumSource
  void everyResourceIsIncludedAndEveryPatternIsUsed(NativeModule module) throws IOException {
    List<String> resources = module.resources();
    List<String> patterns = module.resourcePatterns();

    assertThat(resources)
        .as("Add a pattern to %s", module.path("resource-config.json"))
        .allMatch(resource -> patterns.stream().anyMatch(resource::matches));
    assertThat(patterns)
        .allMatch(pattern -> resources.stream().anyMatch(resource -> resource.matches(pattern)));
  }

  // GraalVM only warns of a name that it cannot find.
  @ParameterizedTest
  @EnumSource
  void everyClassAndMemberNamedExists(NativeModule module) {
    assertThat(module.reflection()).isNotEmpty().allSatisfy(NativeMetadataTest::assertExists);
    assertThat(module.proxies())
        .flatMap(NativeModule.Proxy::interfaces)
        .allMatch(name -> load(name).filter(Class::isInterface).isPresent());
  }

  @ParameterizedTest
  @EnumSource
  void everyClassThatTheCodeNamesInAStringIsRegistered(NativeModule module) throws IOException {
    List<String> prefixes = new ArrayList<>(List.of(""));
    JACKSONS.forEach(databind -> prefixes.addAll(List.of(databind, databind + "annotation.")));
    List<Class<?>> named =
        methods(module)
            .flatMap(method -> constants(method, String.class))
            .filter(text -> text.matches("[\\w.$]+"))
            .flatMap(text -> prefixes.stream().map(prefix -> prefix + text))
            .distinct()
            .<Class<?>>flatMap(name -> load(name).stream())
            .toList();
    List<Entry> entries = module.reflectionOnClassPath();

    assertThat(named)
        .as("Add to %s, an annotation with allDeclaredMethods", module.path("reflect-config.json"))
        .allMatch(
            type ->
                entriesFor(type.getName(), entries)
                    .anyMatch(entry -> !type.isAnnotation() || entry.allDeclaredMethods()));
  }

  @ParameterizedTest
  @EnumSource
  void everyMemberThatTheCodeLooksUpIsRegistered(NativeModule module) throws Exception {
    List<Entry> entries = module.reflectionOnClassPath();

    assertThat(lookups(module, LOOKUP).stream().flatMap(List::stream))
        .as("Add to %s", module.path("reflect-config.json"))
        .allMatch(name -> entries.stream().anyMatch(entry -> registers(entry, name)));
  }

  @ParameterizedTest
  @FieldSource("JACKSONS")
  void everyMethodThatIsCalledOnJacksonIsRegistered(String databind) throws Exception {
    List<Entry> entries = entriesOf(databind);

    // A call has two names where the versions differ.
    assertThat(lookups(NativeModule.FABRIC8, JACKSON_LOOKUP))
        .filteredOn(names -> databind.startsWith("tools") || !ONLY_IN_JACKSON_3.containsAll(names))
        .isNotEmpty()
        .as("Add to %s, for %s", NativeModule.FABRIC8.path("reflect-config.json"), databind)
        .allMatch(names -> entries.stream().anyMatch(e -> names.stream().anyMatch(e::names)));
  }

  // A method is looked up on an object's own class, where an unregistered override hides it.
  @ParameterizedTest
  @FieldSource("JACKSONS")
  void everyOverrideAndOverloadOfSuchAMethodIsRegistered(String databind) throws Exception {
    Index jackson = Jars.index(Class.forName(databind + "JavaType"));
    List<Entry> entries = entriesOf(databind);
    List<MethodInfo> variants = new ArrayList<>();
    for (Entry entry : entries) {
      Stream.concat(
              Stream.ofNullable(jackson.getClassByName(entry.name())),
              jackson.getAllKnownSubclasses(entry.name()).stream())
          .flatMap(type -> type.methods().stream())
          .filter(method -> Modifier.isPublic(method.flags()) && !method.isSynthetic())
          .filter(method -> entry.names(method.name()))
          .forEach(variants::add);
    }

    assertThat(variants)
        .isNotEmpty()
        .filteredOn(
            method ->
                entriesFor(method.declaringClass().toString(), entries)
                    .noneMatch(entry -> entry.methods().contains(member(method))))
        .map(method -> method.declaringClass() + " " + member(method))
        .as("Add to %s", NativeModule.FABRIC8.path("reflect-config.json"))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void everyProxyIsRegisteredWithItsMethods(NativeModule module) throws IOException {
    List<String> proxied =
        methods(module)
            .filter(
                method -> !calls(method, "java/lang/reflect/Proxy\\.newProxyInstance").isEmpty())
            .flatMap(method -> constants(method, Type.class))
            .map(Type::getClassName)
            .filter(name -> load(name).filter(Class::isInterface).isPresent())
            .toList();
    List<String> registered =
        module.proxies().stream().flatMap(proxy -> proxy.interfaces().stream()).toList();

    assertThat(proxied).as("Add to %s", module.path("proxy-config.json")).isSubsetOf(registered);
    assertThat(registered)
        .as("Add to %s, with allDeclaredMethods", module.path("reflect-config.json"))
        .allMatch(
            name -> entriesFor(name, module.reflection()).anyMatch(Entry::allDeclaredMethods));
  }

  // JOSDK calls the constructor of a matcher or a filter that an annotation names.
  @Test
  void everyClassThatJosdkCanInstantiateIsRegistered() throws IOException {
    List<Entry> entries = NativeModule.JOSDK.reflection();

    assertThat(NativeModule.JOSDK.classes())
        .filteredOn(type -> Modifier.isPublic(type.access) && !Modifier.isAbstract(type.access))
        .filteredOn(type -> type.methods.stream().anyMatch(NativeMetadataTest::isPlainConstructor))
        .map(type -> Type.getObjectType(type.name).getClassName())
        .isNotEmpty()
        .as("Add its <init> to %s", NativeModule.JOSDK.path("reflect-config.json"))
        .allMatch(name -> entriesFor(name, entries).anyMatch(entry -> entry.names("<init>")));
  }

  private static void assertExists(Entry entry) throws ClassNotFoundException {
    Class<?> type = Class.forName(entry.name(), false, ClassLoader.getSystemClassLoader());
    if (entry.condition() != null) {
      assertThat(load(entry.condition().typeReachable())).as("its condition").isPresent();
    }
    assertThat(entry.fields())
        .map(Member::name)
        .isSubsetOf(Stream.of(type.getDeclaredFields()).map(Field::getName).toList());
    assertThat(entry.methods()).allMatch(method -> declares(type, method));
  }

  private static boolean declares(Class<?> type, Member method) {
    Stream<Executable> named =
        method.name().equals("<init>")
            ? Stream.of(type.getDeclaredConstructors())
            : Stream.<Executable>of(type.getDeclaredMethods())
                .filter(each -> each.getName().equals(method.name()));
    return named
        .map(each -> Stream.of(each.getParameterTypes()).map(Class::getTypeName).toList())
        .anyMatch(types -> types.equals(method.parameterTypes()));
  }

  private static boolean registers(Entry entry, String member) {
    return entry.names(member)
        || (entry.allDeclaredMethods()
            && load(entry.name()).stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .anyMatch(method -> method.getName().equals(member)));
  }

  private static Member member(MethodInfo method) {
    return new Member(
        method.name(),
        method.parameterTypes().stream().map(type -> type.name().toString()).toList());
  }

  private static boolean isPlainConstructor(MethodNode method) {
    return Modifier.isPublic(method.access) && (method.name + method.desc).equals("<init>()V");
  }

  private static List<Entry> entriesOf(String databind) {
    return NativeModule.FABRIC8.reflection().stream()
        .filter(entry -> entry.name().startsWith(databind.replace("databind.", "")))
        .toList();
  }

  private static Stream<Entry> entriesFor(String name, List<Entry> entries) {
    return entries.stream().filter(entry -> entry.name().equals(name));
  }

  private static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  /** For each call of these methods with a constant name, the names that it may pass. */
  private static List<List<String>> lookups(NativeModule module, String callee)
      throws IOException, AnalyzerException {
    List<List<String>> lookups = new ArrayList<>();
    for (ClassNode type : module.classes()) {
      for (MethodNode method : type.methods) {
        for (MethodInsnNode call : calls(method, callee)) {
          Frame<SourceValue> frame =
              new Analyzer<>(new SourceInterpreter())
                  .analyze(type.name, method)[method.instructions.indexOf(call)];
          List<Type> parameters = List.of(Type.getArgumentTypes(call.desc));
          int name = parameters.indexOf(Type.getType(String.class));
          SourceValue source = frame.getStack(frame.getStackSize() - parameters.size() + name);
          lookups.add(constants(source.insns.stream(), String.class).toList());
        }
      }
    }
    return lookups.stream().filter(names -> !names.isEmpty()).toList();
  }

  private static Stream<MethodNode> methods(NativeModule module) throws IOException {
    return module.classes().stream().flatMap(type -> type.methods.stream());
  }

  private static List<MethodInsnNode> calls(MethodNode method, String callee) {
    return only(MethodInsnNode.class, Stream.of(method.instructions.toArray()))
        .filter(call -> (call.owner + "." + call.name).matches(callee))
        .toList();
  }

  private static <T> Stream<T> constants(MethodNode method, Class<T> type) {
    return constants(Stream.of(method.instructions.toArray()), type);
  }

  private static <T> Stream<T> constants(Stream<AbstractInsnNode> instructions, Class<T> type) {
    return only(type, only(LdcInsnNode.class, instructions).map(load -> load.cst));
  }

  private static <T> Stream<T> only(Class<T> type, Stream<?> values) {
    return values.filter(type::isInstance).map(type::cast);
  }
}
