<!-- Entering a postal address. -->
<Model name="address" source="Form">
  <State name="Form">
    <Arc event="known address" to="Exit" probability="0.85" cost="3"/>
    <Arc event="misspelt address" to="Suggestion" probability="0.1" cost="3"/>
    <Arc event="no postcode" to="Incomplete" cost="3"/>
  </State>
  <State name="Suggestion">
    <Arc event="accept suggestion" to="Exit" weight="4"/>
    <Arc event="keep as typed" to="Exit"/>
  </State>
  <State name="Incomplete">
    <Arc event="edit address" to="Form"/>
  </State>
</Model>
