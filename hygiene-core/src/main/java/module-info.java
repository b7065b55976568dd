/** Pure decisions on JSON trees. No client and no I/O. */
// The modules that get the internal packages are compiled after this one, so javac cannot find
// them.
@SuppressWarnings("module")
module dev.hygiene.core {
  requires transitive org.jspecify;
  requires com.github.benmanes.caffeine;

  exports dev.hygiene.core;
  exports dev.hygiene.core.drift;
  exports dev.hygiene.core.field;
  exports dev.hygiene.core.metadata;
  exports dev.hygiene.core.restart;
  exports dev.hygiene.core.internal.children to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.compare to
      dev.hygiene.fabric8,
      dev.hygiene.test;
  exports dev.hygiene.core.internal.fields to
      dev.hygiene.fabric8,
      dev.hygiene.test;
  exports dev.hygiene.core.internal.merge to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.plan to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.ready to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.report to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.restart to
      dev.hygiene.fabric8;
  exports dev.hygiene.core.internal.schema to
      dev.hygiene.fabric8,
      dev.hygiene.test;
  exports dev.hygiene.core.internal.stored to
      dev.hygiene.fabric8,
      dev.hygiene.test;
  exports dev.hygiene.core.internal.tree to
      dev.hygiene.fabric8,
      dev.hygiene.test;
  exports dev.hygiene.core.internal.yaml to
      dev.hygiene.fabric8,
      dev.hygiene.test;
}
