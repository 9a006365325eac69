<Model name="faulty">
  <State name="Enter">
    <Arc event="open" to="Opne" probability="0.7"/>
    <Arc event="leave" to="Exit" probability="0.4"/>
  </State>
  <Arc from="Open" event="close" to="Exit" wieght="2"/>
</Model>
