<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lockwatch</groupId>
    <artifactId>lockwatch-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>lockwatch-core</artifactId>
  <description>Locks, evidence, verdicts, the gate and the release steps, in plain Java.</description>

  <dependencies>
    <dependency>
      <groupId>io.lockwatch</groupId>
      <artifactId>lockwatch-events</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The watchdog's tests run its witnesses and sources in this module's simulated world. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>mutants</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <configuration>
              <targetClasses>
                <class>io.lockwatch.core.verdict.*</class>
                <class>io.lockwatch.core.release.*</class>
                <class>io.lockwatch.core.board.Assess*</class>
                <class>io.lockwatch.core.board.ClaimWaiters</class>
                <class>io.lockwatch.core.board.ClockShifts*</class>
                <class>io.lockwatch.core.board.ManualGate</class>
                <class>io.lockwatch.core.board.RuleBook</class>
                <class>io.lockwatch.core.board.TableRule</class>
                <class>io.lockwatch.core.watch.FreshEvidence</class>
                <class>io.lockwatch.core.watch.LateCalls</class>
                <class>io.lockwatch.core.watch.ManualReleases</class>
                <class>io.lockwatch.core.watch.AutomaticReleases</class>
                <class>io.lockwatch.core.watch.Reviewer</class>
              </targetClasses>
              <targetTests>io.lockwatch.core.*</targetTests>
              <excludedTestClasses>io.lockwatch.core.LargeTableTest</excludedTestClasses>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
