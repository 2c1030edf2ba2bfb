<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/dist/bin/polyband</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>src/dist/NOTICE</source>
    </file>
    <file>
      <source>../flink-job/target/polyband-job.jar</source>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>monitoring/**</include>
        <include>clients/vectors.json</include>
        <include>clients/python/README.md</include>
        <include>clients/python/pyproject.toml</include>
        <include>clients/python/src/polyband/*.py</include>
        <include>clients/python/src/polyband/py.typed</include>
      </includes>
    </fileSet>
  </fileSets>

  <!-- JOptimizer may be passed on only unchanged, so it and its matrix library have a folder of their own. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.jar</outputFileNameMapping>
      <excludes>
        <exclude>com.joptimizer:joptimizer</exclude>
        <exclude>colt:colt</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>joptimizer</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>com.joptimizer:joptimizer</include>
        <include>colt:colt</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
