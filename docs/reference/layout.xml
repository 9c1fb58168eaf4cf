<doxygenlayout version="1.0">
  <!-- Doxygen's own order has the summary of a page's names before the text that introduces them. -->
  <navindex>
    <tab type="mainpage" title="Start"/>
    <tab type="filelist" title="Headers" intro="A program includes each as lodge/FOLDER/NAME."/>
    <tab type="globals" title="C names" intro="Every C name, and the header that has it."/>
    <tab type="namespacemembers" title="C++ names" intro="The functions and aliases of C++."/>
    <tab type="classlist" title="Types" intro="Every struct and class."/>
  </navindex>
  <file>
    <detaileddescription title="Overview"/>
    <memberdecl>
      <defines title="Macros"/>
      <functions title="Functions"/>
      <classes title="Types"/>
      <typedefs title="Type aliases"/>
      <enums title="Constants"/>
      <variables title="Variables"/>
      <membergroups/>
    </memberdecl>
    <memberdef>
      <defines title="Macros in full"/>
      <functions title="Functions in full"/>
      <inlineclasses title="Types in full"/>
      <typedefs title="Type aliases in full"/>
      <enums title="Constants in full"/>
      <variables title="Variables in full"/>
    </memberdef>
  </file>
  <namespace>
    <detaileddescription title="Overview"/>
    <memberdecl>
      <nestednamespaces title="Namespaces"/>
      <functions title="Functions"/>
      <classes title="Types"/>
      <typedefs title="Type aliases"/>
      <enums title="Constants"/>
      <variables title="Variables"/>
      <membergroups/>
    </memberdecl>
    <memberdef>
      <functions title="Functions in full"/>
      <inlineclasses title="Types in full"/>
      <typedefs title="Type aliases in full"/>
      <enums title="Constants in full"/>
      <variables title="Variables in full"/>
    </memberdef>
  </namespace>
  <class>
    <detaileddescription title="Overview"/>
    <memberdecl>
      <nestedclasses title="Types"/>
      <publicattributes title="Fields"/>
      <publicmethods title="Functions"/>
      <publicstaticmethods title="Static functions"/>
      <friends title="Friends"/>
      <membergroups/>
      <publictypes title="Type aliases"/>
      <publicstaticattributes title="Constants"/>
    </memberdecl>
    <memberdef>
      <variables title="Fields in full"/>
      <constructors title="Constructors in full"/>
      <functions title="Functions in full"/>
      <related title="Friends in full"/>
      <inlineclasses title="Types in full"/>
      <typedefs title="Type aliases in full"/>
      <enums title="Constants in full"/>
    </memberdef>
    <usedfiles/>
  </class>
  <directory>
    <memberdecl>
      <dirs/>
      <files/>
    </memberdecl>
  </directory>
</doxygenlayout>
