package dev.hygiene.test;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Takes the place of fabric8's {@code @EnableKubernetesMockClient(crud = true)}, whose server
 * cannot apply. It sets the test's {@code KubernetesClient} fields to a client of the {@linkplain
 * ControlPlane#shared shared control plane}.
 *
 * <p>As on the mock server, the client's namespace is {@code test}, a namespace need not be created
 * before it is written to, and what was created through the client is gone after each test. For a
 * static field it is gone after the class. Such a class runs alone, since tests choose their own
 * names.
 *
 * <p>A real server validates objects and fills in defaults, so it may refuse an object that the
 * mock server accepted. A test that counted requests through a {@code KubernetesMockServer} field
 * can pass a {@link RequestLog} to {@link ControlPlane#newClient} instead.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith(ClientInjector.class)
public @interface EnableControlPlane {
  /**
   * Files or folders with the CRDs to install. By default they are those in {@code
   * META-INF/fabric8} on the class path, where fabric8's generator writes them.
   */
  String[] crds() default {};
}
